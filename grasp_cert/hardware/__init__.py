"""Servos, their boards and their sensors. Imports neither MuJoCo nor numba."""
