"""a steady hold on cheap sensors, and the warnings on the rig in GRASP_CERT_BENCH_SCENE"""

import itertools
import os
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.report import show
from grasp_cert import Controller, load_scene
from grasp_cert.core.contacts import FINGER, MU, WORLD_FRAME
from grasp_cert.files.scene import Scene
from grasp_cert.sim import cheap_sensors
from grasp_cert.sim.cheap_sensors import LinkSensors, SkinSensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.taxels import TaxelSkin
from grasp_cert.studies.bench import Bench
from grasp_cert.studies.conditions import Conditions
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import ramp
from grasp_cert.studies.sensor_kinds import SensorKind
from grasp_cert.studies.trial import Trial, probe, watch

HOLD = 60.0  # s
SETTLING = 5.0  # s from the end of the pull's ramp
PULLED = 0.4  # share of the scene's pull
STEADY_IMPRATIO = 1000.0  # at the usual 100 the cylinder truly creeps 2 mm in a minute
RIG = os.environ.get("GRASP_CERT_BENCH_SCENE", "fingertip")
LOADS = 100
PAST_FAILURE = 1.5  # the ramp's end, as a multiple of what the frozen grasp holds


def steady_hold(name: str, sensing: str, duration: float = HOLD) -> tuple[object, ...]:
    """The whole grasp runs on those sensors, from the open hand on."""
    scene = load_scene(name)
    sim = Simulator(scene, frame=WORLD_FRAME)
    sim.model.opt.impratio = STEADY_IMPRATIO
    sensors = LinkSensors(sim, 0, has_joints=sensing == "noisy")
    if sensing == "skin":
        skin = TaxelSkin(sim.parts)
        sensors = SkinSensors(sim, 0, skin)
        scene = scene.model_copy(update={"skins": skin.entries})
    loop = Lockstep(sim, cheap_sensors.DELAY, sensors, Controller(scene))
    loop.run(1.0)
    loop.grasp()
    for _ in ramp(loop, PULLED * np.r_[scene.pull, 0, 0, 0], 2.0):
        pass
    loop.run(SETTLING)
    verdicts: list[str] = []
    loop.run(duration, lambda: verdicts.append(loop.certificate.verdict))
    changes = len(list(itertools.groupby(verdicts))) - 1
    return name, sensing, changes, f"{verdicts.count('certified') / len(verdicts):.1%}"


def other_rig(scene: Scene, kind: SensorKind) -> Iterator[tuple[object, ...]]:
    """The scene's own grasp, under the trials' random loads, ramps and noise."""
    loop = Lockstep(Simulator(scene.with_settings(gate={"gate": False}), frame=WORLD_FRAME))
    loop.grasp(settle=1.0)
    stated = float(loop.contacts.table[loop.contacts.table[:, FINGER] >= 0, MU].min())
    trials = []
    for seed in range(LOADS):
        drawn = Conditions.draw(np.random.default_rng(seed), hand=False)
        conditions = replace(drawn, stated_mu=stated * drawn.stated_mu / drawn.mu)
        peak = PAST_FAILURE * probe(loop.sim.copy(), conditions)
        bench = Bench(loop.sim, conditions, seed, kind)
        warnings, fixed = watch(bench, peak * np.array(conditions.load))
        trials.append(Trial(seed, 0, conditions, peak, warnings, {"fixed": fixed}))
    failed = [trial for trial in trials if trial.holding["fixed"].failed]
    for name in ("ours", "contacts"):
        yield (
            kind,
            "with joints" if name == "ours" else "contacts alone",
            f"{sum(trial.missed(name) for trial in failed)} of {len(failed)}",
            f"{np.median([trial.alarm_ratio(name) for trial in failed]):.2f}",
            sum(trial.warnings[name].at_zero_load for trial in trials),
        )


def run() -> None:
    holds = itertools.product(("cylinder", "pinch"), ("noisy", "noisy, no joints", "skin"))
    columns = ("Scene", "Sensors", f"Changes of verdict in {HOLD:g} s", "Certified")
    show(columns, itertools.starmap(steady_hold, holds))
    scene = load_scene(RIG)
    rows = (row for kind in (SensorKind.CLEAN, SensorKind.NOISY) for row in other_rig(scene, kind))
    show(("Sensors", "Input", "Missed", "Median load at the alarm", "Alarms at zero load"), rows)
