"""From raw readings to contacts."""
