"""Geometry in wrench space: cones, exact Q, the small linear program, and how kernels are compiled."""
