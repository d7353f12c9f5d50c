"""The gate under glitches: hands, the wiring around them, sensor faults, and what must always hold."""
