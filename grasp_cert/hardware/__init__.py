"""The bridge to real servos, and their calibration. Imports neither MuJoCo nor numba."""
