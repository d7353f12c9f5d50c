"""One grasp followed in time: load, statics, friction, ledger and verdict."""
