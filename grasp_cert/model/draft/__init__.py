"""A first scene file for a bare model: what `grasp-cert init` guesses, and how."""
