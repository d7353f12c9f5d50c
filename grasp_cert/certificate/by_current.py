"""A certificate from the servos' currents alone, for an object that nobody modelled.

Where the fingers touch is not known, so the verdict rests on two bounds, with each tension T at
the worse end of its error:

    load held    ≥ hold_per_tension · μ · Σ T     over the fingers on the object
    finger force ≤ force_per_tension · max T

Both were found by trials on the shipped hand, and are not theorems. m_c is given as the first
bound less the declared load, and Q as a bracket. No verdict rests on those two.
"""

import math
from dataclasses import replace

import numpy as np

from grasp_cert.certificate.capacity.quality_bracket import QualityBracket
from grasp_cert.certificate.checks import (
    UNTOUCHED,
    Judgement,
    limit_checks,
    past_a_limit,
    short_of_reserve,
)
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import (
    Certificate,
    Limit,
    LoadMethod,
    Unobserved,
    Verdict,
)
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.clock import SteadyClock
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import GateState, Outcome
from grasp_cert.core.hand import ROUNDING
from grasp_cert.core.loads import Load
from grasp_cert.core.observation import NO_CONTACTS, Observation
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.sensing.sources.force_resistors import most_forces
from grasp_cert.sensing.sources.servo_effort import Feel, Touch
from grasp_cert.sensing.sources.tendons import Tendons

UNSEEN = (Unobserved.SHEAR, Unobserved.FRICTION, Unobserved.CONTACTS, Unobserved.TRANSMISSION)
LARGEST_FACTOR = 10.0  # the load factor of a hand that holds nothing firmly


class ByCurrent:
    """For a hand with `contacts: current`. Call `configure` before the first reading."""

    basis = "current"
    contacts = NO_CONTACTS

    def __init__(self, config: HandConfig) -> None:
        scene = config.load_scene()
        self._hand = scene.hand()
        self._bracket = QualityBracket(scene)
        self._sensors = config.sensors
        self._tendons = Tendons(config, self._hand)
        self._unseen = UNSEEN + (Unobserved.STRENGTH,) * bool(config.unscaled)
        self.restart()

    def configure(self, settings: CertificateSettings) -> None:
        self._settings = settings

    def restart(self) -> None:
        self._touch = Touch(self._tendons)
        self._clock = SteadyClock()

    def forget_grasp(self) -> None:
        """Where each finger met the object is kept, because no later reading could tell it again."""

    def certify(
        self, observation: Observation, gate: GateState | None, expected: Load | None
    ) -> tuple[Certificate, float]:
        """The certificate of this reading alone, and the time since the last reading."""
        hand = self._hand
        efforts = observation.efforts or {}
        time = self._clock.advance(observation.time)
        if missing := [name for name in hand.actuator_names if name not in efforts]:
            raise GraspCertError(f"no current is read from {', '.join(missing)}")
        flexion = hand.reported_flexion(observation.commands)
        if flexion is None:
            raise GraspCertError("the currents come without each servo's command in force")
        shares = np.array([efforts[name] for name in hand.actuator_names], float)
        was_held = gate is not None and gate.outcome is Outcome.HELD
        feel = self._touch.feel(flexion, shares, time, was_held)
        settings = self._settings
        load = max(settings.assumed_load, math.hypot(*expected.force) if expected else 0.0)
        is_twisted = bool(settings.assumed_torque or (expected and any(expected.torque)))
        numbers = self._numbers(
            feel, most_forces(self._sensors, hand.fingers, observation.sensor_counts or {}), load
        )
        is_opposed = numbers.contacts >= self._touch.needed and not (feel.has_lost or is_twisted)
        growth = numbers.load_factor / (1 - settings.reserve)
        numbers.checks = {"load": growth} | limit_checks(numbers, is_opposed)
        is_bounded = is_opposed and numbers.load_factor < LARGEST_FACTOR
        numbers.grip_needed = numbers.grip_force * growth if is_bounded else math.inf
        judgement = past_a_limit(numbers) or self._judge(numbers, feel, flexion)
        return replace(numbers, **judgement._asdict()), self._clock.period

    def tare(self, gate: GateState | None) -> None:
        raise GraspCertError(
            "current is zeroed by its baseline; run `grasp-cert calibrate --no-servos`"
        )

    def _numbers(self, feel: Feel, tip_forces: Floats, load: float) -> Certificate:
        settings = self._settings
        tendons = self._tendons
        is_pulling = feel.remembered > tendons.touch
        at_most = tendons.most_scale * (1 + settings.tension_error)
        most = at_most * (feel.remembered + tendons.hidden) * is_pulling
        least = (
            (tendons.least_scale * (feel.smoothed - tendons.stuck))[feel.vouched_for].clip(0).sum()
        )
        least *= 1 - settings.tension_error
        # Current shows no shear, so nothing can prove more than `least_mu`.
        is_stated = settings.friction == "stated"
        mu = settings.mu * (1 - settings.mu_uncertainty) if is_stated else settings.least_mu
        capacity = settings.hold_per_tension * mu * least
        # A finger may also bear what the others press with, so each loaded one gets the same bound.
        is_loaded = is_pulling[self._hand.first_actuators]
        forces = np.maximum(settings.force_per_tension * most.max() * is_loaded, tip_forces)
        stretch = most / tendons.stiffness * np.abs(self._hand.travel)
        quality, quality_upper = self._bracket.of(feel.met_at, feel.on_object, settings)
        return Certificate(
            verdict=Verdict.UNKNOWN,
            reason="",
            basis=self.basis,
            # No more can be stored than the tendons have wound in under tension.
            stored_energy=float(most @ np.maximum(feel.pressed, stretch)) / 2,
            tendon_energy=float(most @ stretch) / 2,
            contacts=int(feel.on_object.sum()),
            margin=float(capacity - load) if feel.on_object.any() else 0.0,
            quality=quality,
            quality_upper=quality_upper,
            torque_length=settings.torque_length,
            cone_edges=settings.cone_edges,
            load=load,
            load_factor=float(min(load / max(capacity, 1e-12), LARGEST_FACTOR)),
            load_rate=0.0,
            load_method=LoadMethod.ASSUMED_LOAD,
            friction_scale=1 - settings.mu_uncertainty if is_stated else mu / settings.mu,
            friction=settings.friction,
            proved_mu=0.0,
            grip_force=float(forces.max()),
            crush_force=settings.crush_force,
            energy_budget=settings.energy_budget,
            finger_forces=tuple(forces.tolist()),
            finger_advances=(0.0,) * len(forces),
            unobserved=self._unseen,
            points=len(most),
            tensions=tuple((feel.tensions - tendons.overread).clip(0).tolist()),
            force_gains=tuple((settings.force_per_tension * at_most).tolist()),
        )

    def _judge(self, numbers: Certificate, feel: Feel, flexion: Floats) -> Judgement:
        if feel.has_lost:
            return UNTOUCHED._replace(reason="the tendons went slack, so the object has gone")
        if not numbers.contacts and numbers.grip_force:
            return UNTOUCHED._replace(reason="the tendons feel nothing that a fist would not")
        if not numbers.contacts:
            return UNTOUCHED
        if numbers.contacts < self._touch.needed:
            return Judgement(
                Verdict.CHANGE_GRASP, Limit.CLOSURE, "one finger alone feels the object"
            )
        if numbers.checks["closure"] > 1:
            reason = "current cannot show which torque the grasp resists, and one is expected or assumed_torque is set"
            return Judgement(Verdict.CHANGE_GRASP, Limit.CLOSURE, reason)
        load = f"the declared load of {numbers.load:g} N"
        growth = numbers.checks["load"]
        if growth <= 1:
            return Judgement(Verdict.CERTIFIED, Limit.NONE, f"the tensions hold {load}")
        if (feel.on_object != feel.vouched_for).any():
            reason = (
                "this hold was not seen to form, so it is not known which fingers are on the object"
            )
            return Judgement(Verdict.CHANGE_GRASP, Limit.CLOSURE, reason)
        can_close = flexion < self._tendons.furthest - ROUNDING
        most = np.where(can_close, self._tendons.sustained_tension(flexion), feel.smoothed)
        sustained = most[feel.on_object].sum()
        effort = feel.smoothed[feel.on_object].sum() / max(sustained, 1e-12)
        return short_of_reserve(numbers, Limit.FRICTION, growth, effort, load)
