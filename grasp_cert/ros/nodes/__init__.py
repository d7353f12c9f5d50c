"""One file for each node. A node decodes, calls a plain object and publishes."""
