"""What a set of contacts proves about a grasp. Needs only NumPy, SciPy and numba."""
