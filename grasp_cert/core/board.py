"""The Arduino sketch's fixed limits, which the hand file and the wire protocol both keep to."""

CHANNELS = 8  # servos
ANALOG_PINS = 6
FULL_SCALE = 1023  # counts
SHORTEST_PULSE = 400  # µs
LONGEST_PULSE = 2450  # µs
REFERENCE = 5.0  # V at full scale, unless it has been measured
BANDGAP = 1.1  # V of the chip's own reference, which is steady but differs by 10% between chips
