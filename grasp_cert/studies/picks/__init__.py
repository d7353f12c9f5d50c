"""Picks of objects that nobody described, under friction that does not creep."""
