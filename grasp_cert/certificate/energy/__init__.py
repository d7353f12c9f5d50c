"""The energy that a grasp stores, and the damage that it does."""
