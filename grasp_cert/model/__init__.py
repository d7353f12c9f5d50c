"""A hand's MJCF as kinematics and statics, for real and simulated hands alike."""
