"""Geometry in wrench space: cones, exact Q, and the small linear program."""
