"""One grasp followed in time: its capacity, its motion, its energy, and the checks on them."""
