"""What a grasp can carry. These are bounds, given the stated assumptions."""
