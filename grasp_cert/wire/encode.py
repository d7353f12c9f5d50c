"""Our objects as rclpy's messages, for topics that are too rare to be worth writing as bytes."""

import std_msgs.msg
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3

from grasp_cert.core.arrays import Floats
from grasp_cert.core.gate_state import Action, GateState
from grasp_cert.core.health import Health, Level
from grasp_cert.wire.cdr import Header

TROUBLED = (Action.WAITING, Action.DISARMED, Action.STALE, Action.STOPPED, Action.LIMITED)


def header_message(header: Header) -> std_msgs.msg.Header:
    stamp = Time(sec=header.stamp.sec, nanosec=header.stamp.nanosec)
    return std_msgs.msg.Header(stamp=stamp, frame_id=header.frame_id)


def status_message(header: Header, name: str, health: Health) -> DiagnosticArray:
    pairs = [KeyValue(key=key, value=str(value)) for key, value in health.values.items()]
    status = DiagnosticStatus(
        level=bytes([health.level]), name=name, message=health.message, values=pairs
    )
    return DiagnosticArray(header=header_message(header), status=[status])


def gate_status(state: GateState) -> Health:
    """What `gripper_state` holds."""
    values = {
        "reason": state.reason,
        "repositioning": int(state.repositioning),
        "outcome": state.outcome,
        "open": "" if state.is_open is None else int(state.is_open),
    }
    return Health(Level.WARN if state.action in TROUBLED else Level.OK, state.action.value, values)


def transform_message(
    header: Header, child: str, position: Floats, quaternion: Floats
) -> TransformStamped:
    """The quaternion has w first."""
    x, y, z = position.tolist()
    w, i, j, k = quaternion.tolist()
    moved = Transform(translation=Vector3(x=x, y=y, z=z), rotation=Quaternion(w=w, x=i, y=j, z=k))
    return TransformStamped(header=header_message(header), child_frame_id=child, transform=moved)
