"""What shortens a move, so that it harms nothing."""
