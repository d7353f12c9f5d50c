"""Each kind of sensor that needs more than a cloud of contacts."""
