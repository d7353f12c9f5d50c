"""One pick: grasp, lift, hold, swing, turn over and back, and put down."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grasp_cert.control.controller import Controller
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.gate_state import Outcome
from grasp_cert.core.resources import share
from grasp_cert.files.scene import Scene, load_scene
from grasp_cert.studies.picks.baselines import FIXED_GRIP, PlainGrip
from grasp_cert.studies.picks.physics import PAD_RADIUS
from grasp_cert.studies.picks.rig import GRAVITY, TICK, Rig, Sensing, Thing

OPEN_TIME, LONGEST_GRASP, PAUSE = 0.7, 10.0, 0.3  # s
LIFT, LIFT_TIME = 0.08, 1.5  # m, and s
HOLD_TIME, SWING_TIME, TURN_TIME = 1.5, 2.0, 1.2  # s
SWING, SWING_RATE = 0.3 * GRAVITY, 2.0  # m/s², and Hz
DROPPED = 0.015  # m of sliding that ends a pick


class Case(NamedTuple):
    seed: int
    # "proved"; "stated", which is told the true μ; "default", which is not; "fixed"; or "shear ratio"
    controller: str = "proved"
    fingers: int = 2
    is_centred: bool = True
    sensing: Sensing = Sensing()
    friction_left: float = 1.0  # share of the friction that remains from the middle of the hold on
    force_error: float = 0.0  # N that the controller is told of
    max_grip: float = 0.0  # the gate's setting
    slowness: float = 1.0  # times the usual time that the lift takes


class Step(NamedTuple):
    """Where the arm is for one tick."""

    phase: str
    height: float = LIFT
    acceleration: Floats = np.zeros(3)
    roll: float = 0.0


@dataclass
class Pick:
    """By the physics' own figures. A grip is the mean of the pads' normal forces, in N."""

    case: Case
    thing: Thing
    least_grip: float  # that bears the weight, and no less than the one asked for
    was_grasped: bool = False
    slid: float = 0.0  # m, by the pad that slid furthest
    slid_certified: float = 0.0  # m of that while the verdict was `certified`
    peak_grip: float = 0.0  # from the start of the lift
    closing_peak: float = 0.0  # before it
    grip_aloft: float = 0.0  # the mean while it was held still; 0 if it never was
    certified_aloft: float = 0.0  # share of that time
    ticks_aloft: int = 0


def run_pick(case: Case, watch: Callable[..., None] = lambda *seen: None) -> Pick:
    """`watch` is shown the phase, the rig and the controller at each reading."""
    rng = np.random.default_rng(case.seed)
    thing = Thing.draw(rng, case.is_centred)
    rig = Rig(thing, case.fingers, case.sensing, case.seed)
    scene = _scene(case.fingers)
    least = max(thing.least_grip(case.fingers), scene.gate_settings().grip_force)
    pick = Pick(case, thing, least)
    controller = _controller(case, scene, thing.friction(least), rig)
    pick.was_grasped = _grasp(rig, controller, pick)
    if not pick.was_grasped:
        return pick
    before = rig.world["slid"].copy()
    for step in _carry(rng.uniform(0, math.pi), case.slowness * LIFT_TIME):
        if step.phase == "down" and rig.world["table_force"] > thing.mass * GRAVITY:
            break  # the arm feels the table
        rig.move_arm(step.height, step.acceleration, step.roll)
        rig.world["mu"] = thing.mu * (
            1.0 if step.phase in ("lift", "settle") else case.friction_left
        )
        if observation := rig.tick():
            rig.command(controller.step(observation))
            watch(step.phase, rig, controller)
        _note(pick, step.phase, rig, controller, float((rig.world["slid"] - before).max()))
        if pick.slid > DROPPED:
            break
    return pick


@lru_cache
def _scene(fingers: int) -> Scene:
    return load_scene(share() / "config" / "picks" / f"{'jaws' if fingers == 2 else 'tripod'}.yaml")


def _controller(case: Case, scene: Scene, true_mu: float, rig: Rig) -> Controller | PlainGrip:
    asked, crush = scene.gate_settings().grip_force, scene.certificate_settings().crush_force
    if case.controller == "fixed":
        return PlainGrip(rig.names, FIXED_GRIP, FIXED_GRIP, case.sensing.period)
    if case.controller == "shear ratio":
        return PlainGrip(rig.names, asked, crush, case.sensing.period)
    told: dict[str, dict[str, str | float]] = {
        "proved": {"friction": "proved", "force_error": case.force_error},
        "stated": {"mu": true_mu, "mu_torsion": true_mu * PAD_RADIUS},
    }
    return Controller(scene.with_settings(told.get(case.controller), {"max_grip": case.max_grip}))


def _grasp(rig: Rig, controller: Controller | PlainGrip, pick: Pick) -> bool:
    def run(duration: float, until: Callable[[], bool] = lambda: False) -> bool:
        for _ in range(round(duration / TICK)):
            if observation := rig.tick():
                rig.command(controller.step(observation))
                pick.closing_peak = max(pick.closing_peak, float(rig.grips.mean()))
                if until():
                    return True
        return False

    if isinstance(controller, PlainGrip):
        is_held = run(LONGEST_GRASP, lambda: controller.is_gripping)
    else:
        run(OPEN_TIME)
        controller.grasp()
        is_held = run(LONGEST_GRASP, lambda: controller.state.outcome is Outcome.HELD)
    run(PAUSE)
    return is_held


def _carry(swing_angle: float, lift_time: float) -> Iterator[Step]:
    """The swing is in the plane of the first pad, at this angle from the vertical."""
    up = np.array([0.0, 0.0, 1.0])
    along = np.array([0.0, math.sin(swing_angle), math.cos(swing_angle)])
    for part in _parts(lift_time):
        way, bend = _minimum_jerk(part)
        yield Step("lift", LIFT * way, up * LIFT * bend / lift_time**2)
    for part in _parts(HOLD_TIME):
        yield Step("settle" if part < 0.5 else "hold")
    for part in _parts(SWING_TIME):
        size = SWING * min(4 * part, 4 * (1 - part), 1.0)
        yield Step(
            "swing", LIFT, along * size * math.sin(math.tau * SWING_RATE * SWING_TIME * part)
        )
    for part in _parts(2 * TURN_TIME):
        yield Step("turn", roll=math.pi * _minimum_jerk(1 - abs(2 * part - 1))[0])
    for part in _parts(LIFT_TIME):
        way, bend = _minimum_jerk(part)
        yield Step("down", LIFT * (1 - way), -up * LIFT * bend / LIFT_TIME**2)


def _parts(duration: float) -> Floats:
    return np.arange(TICK, duration, TICK) / duration


def _minimum_jerk(part: float) -> tuple[float, float]:
    """The share of the way at this share of the time, and its second derivative."""
    return (
        part**3 * (10 - 15 * part + 6 * part**2),
        60 * part * (1 - 3 * part + 2 * part**2),
    )


def _note(
    pick: Pick, phase: str, rig: Rig, controller: Controller | PlainGrip, slid: float
) -> None:
    is_certified = (
        isinstance(controller, Controller) and controller.certificate.verdict is Verdict.CERTIFIED
    )
    pick.slid_certified += (slid - pick.slid) * is_certified
    pick.slid = slid
    grip = float(rig.grips.mean())
    pick.peak_grip = max(pick.peak_grip, grip)
    if phase == "hold":
        pick.ticks_aloft += 1
        pick.grip_aloft += (grip - pick.grip_aloft) / pick.ticks_aloft
        pick.certified_aloft += (is_certified - pick.certified_aloft) / pick.ticks_aloft
