"""Writing, reading and scoring rosbag2 recordings. None of it needs ROS."""
