"""The only user of rclpy: the loop, parameters, graphs and nodes."""
