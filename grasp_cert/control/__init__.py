"""The gate, its link to the actuators, and the controller that joins it to the certificate."""
