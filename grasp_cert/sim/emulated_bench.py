"""An emulated hand on the bench, for calibration and the doctor. It runs as fast as it can."""

import tempfile
import zlib
from pathlib import Path

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import cache_folder
from grasp_cert.files.hand_file import HandConfig, load_config, save_config
from grasp_cert.hardware.bench import Bench
from grasp_cert.hardware.empty_closing import learn_baselines
from grasp_cert.hardware.strength import measure_stall_currents, weigh
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.electronics import refuse_other_boards
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.things import NOTHING
from grasp_cert.sim.world import World

WEIGHT = 0.3  # share of the rated stall tension


def emulated_bench(config: HandConfig, build: Build | None = None) -> Bench:
    """An empty hand, whose time passes only while the bench waits. It needs no person's help."""
    hand = EmulatedHand(config, World(config.load_scene(), NOTHING), build)

    def sleep(duration: float) -> None:
        hand.step(duration)

    return Bench(hand.electronics.driver(), lambda: hand.board.time, sleep, assistant=hand)


def with_emulated_baselines(
    config: HandConfig, build: Build | None = None, is_weighed: bool = True
) -> HandConfig:
    """The hand file as calibration would leave it for the emulated servos, which no real ones share."""
    for name in config.servos:
        config = config.with_servo(name, baseline=None, tension_scale=None, homing_offset=None)
    bench = emulated_bench(config, build)
    bench.connect()
    names = list(config.servos)
    if not config.board.is_bus:
        config = measure_stall_currents(bench, config, names)
    for name in names * is_weighed:
        config = weigh(bench, config, name, WEIGHT * config.servos[name].stall_tension)
    return learn_baselines(bench, config)


def file_to_emulate(path: Path) -> Path:
    """The hand file itself, or for `contacts: current` a copy that is calibrated for the emulator."""
    config = load_config(path)
    refuse_other_boards(config)
    if config.contacts != "current":
        return path
    if not (config.senses_effort and all(servo.calibrated for servo in config.servos.values())):
        raise GraspCertError(f"{path} lacks pulses or shunt pins; run `grasp-cert calibrate`")
    print("Calibrating the emulated servos.", flush=True)
    learnt = with_emulated_baselines(config)
    folder = cache_folder("emulated") or Path(tempfile.mkdtemp())
    copy = folder / f"{zlib.crc32(learnt.model_dump_json().encode()):08x}.yaml"
    if not copy.exists():
        save_config(learnt, copy)
    return copy
