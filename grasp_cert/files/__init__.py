"""What people write: the scene, the hand file, the grasp file and CSV."""
