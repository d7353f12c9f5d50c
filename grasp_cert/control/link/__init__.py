"""What joins the gate to actuators and to clients in other processes."""
