"""Message types that a ROS install has, and the wheels do not."""

from typing import Any

TFMessage: Any
try:
    from tf2_msgs.msg import TFMessage  # type: ignore[no-redef]
except ImportError:
    TFMessage = None
