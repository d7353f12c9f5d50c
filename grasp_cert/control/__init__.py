"""The gate: from goals and certificates to actuator commands."""
