"""The controller stepped in lockstep with the simulator, and experiments built on that."""
