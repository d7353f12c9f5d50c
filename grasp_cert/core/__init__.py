"""The words that every room uses: errors, settings, contacts, observations, hands and results."""
