"""The ways of closing a hand. The gate is given one of them."""
