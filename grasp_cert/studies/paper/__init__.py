"""The nine slices of "The Grasp Certificate" (Charlot Lab, 2026), each computed afresh."""
