"""Thin ROS 2 nodes around the plain objects. No other package imports rclpy."""
