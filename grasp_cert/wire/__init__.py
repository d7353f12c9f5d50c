"""Our objects as ROS messages and bytes, for nodes and bags alike. It never imports rclpy."""
