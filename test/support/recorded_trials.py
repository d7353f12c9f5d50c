"""Trials with frozen servos, recorded once so that any verdict can be replayed on them.

The physics runs on to 5 mm of motion, so failure can be defined at any smaller distance.
"""

import contextlib
import json
import math
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from grasp_cert import Contacts, GateState, GraspCertError, Observation, Outcome, load_scene
from grasp_cert.certificate.episode import Episode
from grasp_cert.core.gate_state import Action
from grasp_cert.core.observation import NO_CONTACTS
from grasp_cert.model.hand_state import Linkage
from grasp_cert.sensing.pipeline import SensingPipeline
from grasp_cert.sim import cheap_sensors
from grasp_cert.sim.sensors import TICK
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.taxels import TaxelSkin
from grasp_cert.studies import ramp
from grasp_cert.studies.bench import CLOSING_TIME, OPEN_TIME, Bench
from grasp_cert.studies.sensor_kinds import SensorKind
from grasp_cert.studies.trial import LEAST_WARNING, LONGEST, PEAK, REST, prepare, probe, squeeze

KINDS = (SensorKind.CLEAN, SensorKind.NOISY, SensorKind.SKIN)
FURTHEST = 0.005  # m
FROZEN = GateState(Action.STOPPED, "", False, Outcome.HELD, False)


@dataclass
class Recording:
    """Arrays have a row for each reading, but for `rows` and `moved`."""

    about: str  # JSON: the scene, the stated μ, the names of columns, and so on
    times: np.ndarray  # s
    counts: np.ndarray  # of contacts
    rows: np.ndarray  # of all the contacts
    joints_times: np.ndarray
    joints: np.ndarray
    commands: np.ndarray
    skins: np.ndarray
    moved: np.ndarray  # m at each tick of the ramp, with 5° counted as 2 mm

    def save(self, path):
        np.savez_compressed(path, **vars(self))

    @classmethod
    def load(cls, path):
        with np.load(path) as arrays:
            return cls(str(arrays["about"]), *(arrays[each.name] for each in fields(cls)[1:]))

    def observations(self):
        about = json.loads(self.about)
        tables = np.split(self.rows.astype(float), self.counts.cumsum()[:-1])
        given = frozenset(about["given"])
        for index, table in enumerate(tables):
            skins = np.split(self.skins[index].astype(float), np.cumsum(about["taxels"])[:-1])
            yield Observation(
                float(self.times[index]),
                NO_CONTACTS if about["skins"] else Contacts(table, given, "world"),
                dict(zip(about["joints"], self.joints[index].tolist(), strict=True)),
                commands=dict(zip(about["commands"], self.commands[index].tolist(), strict=True)),
                joints_time=float(self.joints_times[index]),
                skins=dict(zip(about["skins"], skins, strict=True)) if about["skins"] else None,
            )


def record(seed):
    """The trial of this seed, for each kind of sensor. Those under the same load share the physics."""
    _, conditions, sim = prepare(seed)
    load = PEAK * probe(squeeze(sim), conditions) * np.array(conditions.load)
    benches = [Bench(sim, conditions, seed, kind) for kind in KINDS]
    recordings = {}
    for vibration in {bench.vibration for bench in benches}:
        recordings |= _record([each for each in benches if each.vibration == vibration], load)
    return recordings


def _record(benches, load):
    sim, conditions, vibration = benches[0].sim.copy(), benches[0].conditions, benches[0].vibration
    sensors = [bench.sensors(has_joints=True) for bench in benches]
    seen = [
        [] if bench.kind is SensorKind.CLEAN else bench.open_hand(each)
        for bench, each in zip(benches, sensors, strict=True)
    ]
    began = OPEN_TIME + CLOSING_TIME + REST
    moved = []
    for tick in range(-round(REST / TICK), round(LONGEST * conditions.ramp_time / TICK)):
        elapsed = (tick + 1) * TICK
        if tick == 0:
            start = sim.object_pose()
        swing = 1 + ramp.SWING * math.sin(math.tau * vibration * elapsed)
        sim.disturbance = max(elapsed, 0) / conditions.ramp_time * load * swing
        contacts = sim.step(TICK)
        for each, readings in zip(sensors, seen, strict=True):
            if observation := each.observe(sim, contacts, began + elapsed):
                readings.append(observation)
        if tick >= 0:
            distance, angle = ramp.displacement(start, sim.object_pose())
            moved.append(max(distance, angle / ramp.FAILURE_ANGLE * ramp.FAILURE_DISTANCE))
            if moved[-1] > FURTHEST:
                break
    return {
        bench.kind: _packed(bench, readings, began, moved)
        for bench, readings in zip(benches, seen, strict=True)
    }


def _packed(bench, seen, began, moved):
    conditions, last = bench.conditions, seen[-1]
    about = {
        "scene": conditions.shape if conditions.rig == "hand" else "pinch",
        "kind": bench.kind.value,
        "mu": conditions.stated_mu,
        "began": began,
        "delay": conditions.delay if bench.kind is SensorKind.CLEAN else cheap_sensors.DELAY,
        "given": sorted(last.contacts.given),
        "joints": list(last.joints),
        "commands": list(last.commands),
        "skins": list(last.skins or ()),
        "taxels": [len(readings) for readings in (last.skins or {}).values()],
    }
    return Recording(
        json.dumps(about),
        np.array([each.time for each in seen]),
        np.array([len(each.contacts) for each in seen]),
        np.vstack([each.contacts.table for each in seen]).astype(np.float32),
        np.array([each.joints_time for each in seen]),
        np.array([list(each.joints.values()) for each in seen], np.float32),
        np.array([list(each.commands.values()) for each in seen]),
        np.array(
            [np.vstack([np.zeros((0, 3)), *(each.skins or {}).values()]) for each in seen],
            np.float32,
        ),
        np.array(moved, np.float32),
    )


@cache
def _scene(name, has_skins):
    scene = load_scene(name)
    if has_skins:
        scene = scene.model_copy(update={"skins": TaxelSkin(Simulator(scene).parts).entries})
    return scene


@cache
def _sensing(name, has_skins, has_joints):
    scene = _scene(name, has_skins)
    return SensingPipeline(scene.certificate_settings(), scene if has_joints else None)


def sense(recording, has_joints):
    """The settings, each reading after the open hand, and when each came since the ramp began."""
    about = json.loads(recording.about)
    rig = about["scene"], bool(about["skins"])
    settings = _scene(*rig).certificate_settings().updated({"mu": about["mu"]})
    sensing = _sensing(*rig, has_joints)
    sensing.configure(settings)
    sensing.forget()
    needs_tare = about["kind"] != "clean" and not has_joints
    readings, times = [], []
    for observation in recording.observations():
        if observation.time < OPEN_TIME:
            with contextlib.suppress(GraspCertError):
                sensing.sense(observation, None)
            continue
        if needs_tare:
            sensing.tare.zero()
            needs_tare = False
        try:
            readings.append(_kept(sensing.sense(observation, False)))
        except GraspCertError:
            readings.append(None)
        times.append(observation.time + round(about["delay"] / TICK) * TICK - about["began"])
    return settings, readings, np.array(times)


def _kept(sensed):
    """A copy, because the pipeline uses its memory again."""
    hand = sensed.hand
    if hand:
        hand = hand._replace(linkage=Linkage(*(part.copy() for part in hand.linkage)))
    return sensed._replace(table=sensed.table.copy(), loaded=sensed.loaded.copy(), hand=hand)


def usages(settings, readings, tuning):
    """Each check's usage at each reading. An unusable reading fails `closure`."""
    episode = Episode(settings, tuning, ())
    seen = [episode.certify(each, FROZEN, None).checks if each else {} for each in readings]
    names = max(seen, key=len)
    return {
        name: np.array([each.get(name, 2.0 * (name == "closure")) for each in seen])
        for name in names
    }


def certified(times, checks, steady_time):
    """Whether each reading is certified: no check has failed within `steady_time`."""
    fails = np.max(list(checks.values()), axis=0) > 1
    return times - np.maximum.accumulate(np.where(fails, times, -math.inf)) >= steady_time


def judged(times, are_certified, moved, distance=ramp.FAILURE_DISTANCE):
    """Whether it was missed, whether it warned at rest, and the load at the alarm over that at failure.

    None if the object never moved so far.
    """
    if moved.max() <= distance:
        return None
    failed_at = np.argmax(moved > distance) * TICK
    before = times <= failed_at + TICK / 2
    # A verdict stands until the next one comes.
    until = np.r_[times[1:], math.inf] - TICK
    is_missed = (are_certified & before & (until > failed_at - LEAST_WARNING + TICK / 2)).any()
    alarms = times[~are_certified & before]
    first = alarms[0] if len(alarms) else failed_at
    return bool(is_missed), bool(first <= 0), max(first, 0) / max(failed_at, TICK)
