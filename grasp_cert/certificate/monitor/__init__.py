"""Tuned detectors of motion. They can only add warnings, and they guarantee nothing."""
