"""Our objects as standard ROS messages. Hot publishers fill the same message again and again."""

import array
import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import (
    Point,
    Pose,
    PoseStamped,
    Quaternion,
    Vector3,
    Vector3Stamped,
    Wrench,
    WrenchStamped,
)
from rclpy.node import Node
from sensor_msgs.msg import JointState, PointCloud2, PointField
from std_msgs.msg import Header

from grasp_cert.control.gate import GateState
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.wire.cloud import field_list, pack, written_layout

OK, WARN, ERROR, STALE = (
    DiagnosticStatus.OK,
    DiagnosticStatus.WARN,
    DiagnosticStatus.ERROR,
    DiagnosticStatus.STALE,
)
_LEVELS = {
    Verdict.UNKNOWN: STALE,
    Verdict.NO_CONTACT: OK,
    Verdict.OVER_LIMIT: ERROR,
    Verdict.CHANGE_GRASP: ERROR,
    Verdict.TIGHTEN: WARN,
    Verdict.CERTIFIED: OK,
}
_SCALARS: dict[str, Any] = {
    f.name: f.type for f in fields(Certificate) if f.type in (str, float, int, bool)
}
_scalars_of = attrgetter(*_SCALARS)
FORCE_PREFIX, ADVANCE_PREFIX = "force/", "advance/"


def stamp_at(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9)


def header_now(node: Node, frame: str = "") -> Header:
    return Header(stamp=stamp_at(node.get_clock().now().nanoseconds), frame_id=frame)


def status_message(
    node: Node, level: bytes, message: str, values: Mapping[str, object]
) -> DiagnosticArray:
    """One status under the node's name."""
    pairs = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
    status = DiagnosticStatus(
        level=level, name=node.get_fully_qualified_name(), message=message, values=pairs
    )
    return DiagnosticArray(header=header_now(node), status=[status])


def status_values(message: DiagnosticArray) -> dict[str, str]:
    return {pair.key: pair.value for pair in message.status[0].values}


def joint_message(header: Header, names: Sequence[str], positions: Floats) -> JointState:
    return JointState(
        header=header, name=list(names), position=array.array("d", positions.tobytes())
    )


def gate_state_message(node: Node, state: GateState) -> DiagnosticArray:
    troubled = state.action in ("waiting", "disarmed", "stale", "stopped", "limited")
    values = {"reason": state.reason, "repositioning": int(state.repositioning)}
    return status_message(node, WARN if troubled else OK, state.action, values)


def decode_gate_state(message: DiagnosticArray) -> GateState:
    if not message.status:
        raise GraspCertError("it holds no status")
    return GateState(message.status[0].message, status_values(message).get("reason", ""))


def pose_message(header: Header, position: Floats, quaternion: Floats) -> PoseStamped:
    (x, y, z), (w, i, j, k) = position.tolist(), quaternion.tolist()
    return PoseStamped(
        header=header,
        pose=Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(w=w, x=i, y=j, z=k)),
    )


def pose_values(message: PoseStamped) -> Floats:
    """Position, then the quaternion with w first."""
    at, turn = message.pose.position, message.pose.orientation
    return np.array([at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z])


def wrench_message(header: Header, wrench: Floats) -> WrenchStamped:
    x, y, z, i, j, k = wrench.tolist()
    return WrenchStamped(
        header=header, wrench=Wrench(force=Vector3(x=x, y=y, z=z), torque=Vector3(x=i, y=j, z=k))
    )


def wrench_values(message: WrenchStamped) -> tuple[float, ...]:
    force, torque = message.wrench.force, message.wrench.torque
    return force.x, force.y, force.z, torque.x, torque.y, torque.z


def named_positions(message: JointState) -> dict[str, float]:
    """A JointState's positions by name, or an error if they do not pair up."""
    if len(message.name) != len(message.position):
        raise GraspCertError(
            f"{len(message.name)} names come with {len(message.position)} positions"
        )
    positions = dict(zip(message.name, message.position, strict=True))
    if len(positions) < len(message.name):
        raise GraspCertError("a name is given twice")
    if not all(map(math.isfinite, message.position)):
        raise GraspCertError("a position is not finite")
    return positions


def updated_commands(message: JointState, names: Sequence[str], commands: Floats) -> Floats:
    """A copy of `commands` with the message's positions in place."""
    commands = commands.copy()
    for name, position in named_positions(message).items():
        if name not in names:
            raise unknown_name("actuator", name, names)
        commands[names.index(name)] = position
    return commands


class CloudPublisher:
    """Publishes `contact_wrenches`."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(PointCloud2, "contact_wrenches", 10)
        self._cloud = PointCloud2(height=1, is_dense=True)
        self._given: frozenset[str] | None = None

    def publish(self, contacts: Contacts, stamp: Time) -> None:
        cloud = self._cloud
        if contacts.given != self._given:
            self._given = contacts.given
            cloud.fields = [PointField(**field) for field in field_list(contacts.given)]
            cloud.point_step = written_layout(contacts.given).point.itemsize
        cloud.header.stamp, cloud.header.frame_id = stamp, contacts.frame
        cloud.width, cloud.row_step = len(contacts), len(contacts) * cloud.point_step
        cloud.data = array.array("B", pack(contacts))
        self._publisher.publish(cloud)


class CertificatePublisher:
    """Publishes `grasp_margin` and `grasp_certificate`, reliably, as default subscribers need."""

    def __init__(self, node: Node, fingers: Sequence[str]) -> None:
        self._margins = node.create_publisher(Vector3Stamped, "grasp_margin", 10)
        self._certificates = node.create_publisher(DiagnosticArray, "grasp_certificate", 10)
        self._unknown = (math.nan,) * len(fingers)
        self._margin = Vector3Stamped()
        self._pairs = [
            KeyValue(key=key)
            for key in [
                *_SCALARS,
                *(prefix + name for prefix in (FORCE_PREFIX, ADVANCE_PREFIX) for name in fingers),
            ]
        ]
        self._status = DiagnosticStatus(name="grasp_certificate", values=self._pairs)
        self._message = DiagnosticArray(status=[self._status])
        self._values: list[object] = [None] * len(self._pairs)

    def publish(self, certificate: Certificate, header: Header) -> None:
        self._margin.header = self._message.header = header
        vector = self._margin.vector
        vector.x, vector.y, vector.z = (
            certificate.margin,
            certificate.stored_energy,
            certificate.quality,
        )
        self._margins.publish(self._margin)
        count = len(self._unknown)
        values = [
            *_scalars_of(certificate),
            *(certificate.finger_forces[:count] or self._unknown),
            *(certificate.finger_advances[:count] or self._unknown),
        ]
        for pair, value, before in zip(self._pairs, values, self._values, strict=False):
            if value != before:
                pair.value = str(int(value) if isinstance(value, bool) else value)
        self._values = values
        self._status.level, self._status.message = (
            _LEVELS[certificate.verdict],
            certificate.verdict.value,
        )
        self._certificates.publish(self._message)


def decode_certificate(message: DiagnosticArray) -> Certificate:
    """The certificate in a message; `unknown` if it is not whole."""
    try:
        verdict, values = Verdict(message.status[0].message), status_values(message)
        if verdict is Verdict.UNKNOWN:
            return Certificate(
                verdict=verdict, reason=values.get("reason", ""), basis=values.get("basis", "")
            )
        scalars = {
            name: kind(int(values[name]) if kind is bool else values[name])
            for name, kind in _SCALARS.items()
        }
        forces, advances = (
            tuple(float(value) for key, value in values.items() if key.startswith(prefix))
            for prefix in (FORCE_PREFIX, ADVANCE_PREFIX)
        )
        certificate = Certificate(
            verdict=verdict, finger_forces=forces, finger_advances=advances, **scalars
        )
        sizes = (
            *forces,
            certificate.grip_force,
            certificate.crush_force,
            certificate.stored_energy,
            certificate.energy_budget,
            certificate.load_factor,
        )
        if min(sizes) < 0 or not math.isfinite(sum(sizes) + sum(advances) + certificate.load_rate):
            raise ValueError("a force, energy or load is negative or not finite")
    except (IndexError, KeyError, ValueError) as error:
        return Certificate(verdict=Verdict.UNKNOWN, reason=f"a certificate is malformed: {error!r}")
    return certificate
