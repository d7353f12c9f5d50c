"""Standard messages as our objects. Any object with a message's fields will do, live or recorded."""

import math
from dataclasses import fields
from functools import lru_cache
from typing import Any

from grasp_cert.core.certificate import Certificate, Limit, Unobserved, Verdict, unknown
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.wire.cdr import Reader
from grasp_cert.wire.from_bytes import read_status

FORCE_PREFIX = "force/"
ADVANCE_PREFIX = "advance/"
# Keys of `grasp_certificate` that follow the fingers' values, so that the others keep their places.
LIST_KEYS = (
    "tensions",
    "recoverable_work",
    "viscous_work",
    "permanent_work",
    "free_flexions",
    "blocked_stiffness",
    "weakest_wrench",
    "shift",
    "force_gains",
)
LATER_KEYS = (
    "limited_by",
    "unobserved",
    "momentary",
    "points",
    "bearable_force",
    "dent",
    *LIST_KEYS,
    "friction",
    "proved_mu",
    "grip_needed",
    "checks",
)
# The keys before the fingers' values, each with its type.
SCALAR_KEYS: dict[str, Any] = {
    field.name: field.type
    for field in fields(Certificate)
    if field.name not in ("verdict", "finger_forces", "finger_advances", *LATER_KEYS)
}


def seconds(header: Any) -> float:
    """A header's stamp."""
    return header.stamp.sec + 1e-9 * header.stamp.nanosec


def stamp_of(data: bytes) -> float:
    """That of a message which begins with a header, from its bytes; NaN if it is not whole."""
    try:
        return seconds(Reader(data).header())
    except GraspCertError:
        return math.nan


def status_values(message: Any) -> dict[str, str]:
    """The values of a DiagnosticArray's first status."""
    return {pair.key: pair.value for pair in message.status[0].values}


def pose_values(message: Any) -> tuple[float, ...]:
    """A PoseStamped's position, then its quaternion with w first."""
    at = message.pose.position
    turn = message.pose.orientation
    return at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z


def wrench_values(message: Any) -> tuple[float, ...]:
    """A WrenchStamped's force, then its torque."""
    force = message.wrench.force
    torque = message.wrench.torque
    return force.x, force.y, force.z, torque.x, torque.y, torque.z


def expected_load(message: Any) -> tuple[Any, ...]:
    """The arguments of `expect` for a WrenchStamped on `expected_load`. All zeros withdraws a load."""
    values = wrench_values(message)
    return (values[:3], values[3:]) if any(values) else (None,)


def named_positions(message: Any) -> dict[str, float]:
    """A JointState's positions by name, or an error if they do not pair up."""
    values = message.position.tolist()
    if len(message.name) != len(values):
        raise GraspCertError(f"{len(message.name)} names come with {len(values)} positions")
    positions = dict(zip(message.name, values, strict=True))
    if len(positions) < len(values):
        raise GraspCertError("a name is given twice")
    if not all(map(math.isfinite, values)):
        raise GraspCertError("a position is not finite")
    return positions


def named_efforts(message: Any) -> dict[str, float]:
    if len(message.name) != len(message.effort):
        raise GraspCertError(f"{len(message.name)} names come with {len(message.effort)} efforts")
    return dict(zip(message.name, message.effort.tolist(), strict=True))


def decode_gate_state(message: Any) -> GateState:
    try:
        values = status_values(message)
        return GateState(
            action=Action(message.status[0].message),
            reason=values.get("reason", ""),
            repositioning=values.get("repositioning") == "1",
            outcome=Outcome(values.get("outcome", "")),
            is_open={"0": False, "1": True}.get(values.get("open", "")),
        )
    except (IndexError, ValueError) as error:
        raise GraspCertError(f"it is not a gate's state: {error}") from None


def decode_certificate(data: bytes) -> Certificate:
    """The certificate in a message's bytes; `unknown` if it is not whole."""
    try:
        message, values = read_status(data)
        verdict = Verdict(message)
        if verdict is Verdict.UNKNOWN and not values.get("momentary"):  # a twin's keeps its numbers
            return unknown(values.get("reason", ""), values.get("basis", ""))
        lists: Any = {
            key: tuple(map(float, values[key].split())) for key in LIST_KEYS if values.get(key)
        }
        forces, advances = _finger_keys(tuple(values))
        certificate = Certificate(
            verdict=verdict,
            finger_forces=tuple([float(values[key]) for key in forces]),
            finger_advances=tuple([float(values[key]) for key in advances]),
            limited_by=Limit(values.get("limited_by", "")),
            unobserved=tuple(map(Unobserved, values.get("unobserved", "").split())),
            momentary=Verdict(values["momentary"]) if values.get("momentary") else None,
            points=int(values.get("points", 0)),
            bearable_force=float(values.get("bearable_force", "inf")),
            dent=float(values.get("dent", 0)),
            friction=values.get("friction", "stated"),
            proved_mu=float(values.get("proved_mu", "nan")),
            grip_needed=float(values.get("grip_needed", "nan")),
            checks={
                name: float(usage)
                for name, usage in (each.split("=") for each in values.get("checks", "").split())
            },
            **lists,
            **{
                name: kind(int(values[name]) if kind is bool else values[name])
                for name, kind in SCALAR_KEYS.items()
            },
        )
        _check_sizes(certificate)
    except (KeyError, ValueError) as error:
        return unknown(f"a certificate is malformed: {error!r}")
    return certificate


@lru_cache(maxsize=4)
def _finger_keys(keys: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Those of the fingers' forces, and those of their advances."""
    return (
        [key for key in keys if key.startswith(FORCE_PREFIX)],
        [key for key in keys if key.startswith(ADVANCE_PREFIX)],
    )


def _check_sizes(certificate: Certificate) -> None:
    """The gate computes commands from these, so none may be NaN."""
    sizes = (
        *certificate.finger_forces,
        *certificate.tensions,
        *certificate.force_gains,
        *certificate.blocked_stiffness,
        certificate.grip_force,
        certificate.crush_force,
        certificate.stored_energy,
        certificate.energy_budget,
        certificate.load_factor,
    )
    total = (
        sum(sizes)
        + sum(certificate.finger_advances + certificate.free_flexions)
        + certificate.load_rate
    )
    if min(sizes) < 0 or not certificate.bearable_force >= 0 or not math.isfinite(total):
        raise ValueError("a force, energy or load is negative or not finite")
