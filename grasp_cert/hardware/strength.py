"""How hard each servo pulls for the effort that it shows: its stall current, its back-EMF, a weight."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.bench import SG90_TRAVEL, Bench
from grasp_cert.hardware.drivers.efforts import EffortMeter

RATED_SUPPLY = 5.0  # V
SETTLE_TIME = 0.45  # s, for the horn and then the filter
READ_TIME = 0.2  # s
STALL_TURNS = (1250, 1550)  # µs from open
PLATEAU = 0.1  # share by which a stalled servo's current may differ between the two
LEAST_STALL_CURRENT = 0.15  # A
LIFT = (0.22, 0.5)  # flexion over which an effort is read; the fingers meet nothing there
CRAWL = 0.25  # share of the closing speed
USEFUL_WEIGHT = (0.08, 0.7)  # of effort
GUIDE_LOSS = 1.15  # tension at the horn over that at a half-curled finger; a guess


def measure_stall_currents(bench: Bench, config: HandConfig, names: list[str]) -> HandConfig:
    """With the fingers held straight, each servo pulls as hard as it can for a second.

    The other pins then show how much ground the servos share.
    """
    servos = config.servos
    bench.arm({servo.channel: SG90_TRAVEL for servo in servos.values()})
    bench.start({servo.channel: servo.ends[0] for servo in servos.values()}, config.limits.stagger)
    reference = bench.tick().reference
    config = config.with_board(reference=round(reference, 3) or None)
    raw = config.with_board(shared_ground=0.0)
    idle = _currents(bench, raw)
    bench.assistant.hold_fingers(True)
    shared = []
    for name in names:
        servo, index = servos[name], list(servos).index(name)
        pulls = []
        for turn in STALL_TURNS:
            bench.widths[servo.channel] = int(
                np.clip(servo.ends[0] + servo.direction * turn, *SG90_TRAVEL)
            )
            pulls.append(_currents(bench, raw) - idle)
        bench.widths[servo.channel] = servo.ends[0]
        first, second = (pull[index] for pull in pulls)
        if second < LEAST_STALL_CURRENT or second > (1 + PLATEAU) * first:
            raise GraspCertError(
                f"{name} did not stall, at {first:.2f} A and then {second:.2f} A; "
                "hold its finger firmly straight, and check the supply"
            )
        others = np.delete(pulls[1], index)
        stray = max(float(np.median(others)), 0.0) if len(others) else 0.0
        shared.append(config.board.shunt * stray / (second - stray))
        config = _with_stall_current(config, name, second - stray)
    bench.assistant.hold_fingers(False)
    return config.with_board(shared_ground=round(float(np.mean(shared)), 4))


def _currents(bench: Bench, config: HandConfig) -> Floats:
    """Each servo's, in A, once it has settled."""
    bench.wait(SETTLE_TIME)
    meter = EffortMeter(config)
    efforts = [each for report in bench.wait(READ_TIME) if (each := meter.read(report))]
    servos = config.servos
    return np.mean(
        [[each[name] * servos[name].stall_current for name in servos] for each in efforts], axis=0
    )


def _with_stall_current(config: HandConfig, name: str, measured: float) -> HandConfig:
    """The rated torque is for the whole supply, of which the shunt took some."""
    servo = config.servos[name]
    current = measured / max(1 - measured * config.board.shunt / RATED_SUPPLY, 0.5)
    scale = servo.tension_scale and round(servo.tension_scale * current / servo.stall_current, 3)
    return config.with_servo(
        name,
        stall_current=round(current, 3),
        stall_measured=True,
        tension_scale=scale,
        baseline=None,
    )


def measure_back_emf(bench: Bench, config: HandConfig) -> HandConfig:
    """Bus servos lift their fingers at two speeds. Their effort should not differ, but it does.

    What the data sheet leaves over would pass for tension once a servo stops.
    """
    names = list(config.servos)
    quick, slow = (_lift(bench, config, names, share) for share in (1.0, CRAWL))
    for name in names:
        more_effort, more_speed = quick[name] - slow[name]
        if more_speed <= 0:
            raise GraspCertError(f"{name} does not turn; run `grasp-cert doctor`")
        config = config.with_servo(name, effort_per_speed=round(more_effort / more_speed, 4))
    return config


def weigh(bench: Bench, config: HandConfig, name: str, weight: float) -> HandConfig:
    """The servo lifts its finger twice, and the second time a weight (N) too."""
    servo = config.servos[name]
    free = _lift(bench, config, [name])[name][0]
    bench.assistant.hang(name, weight)
    added = _lift(bench, config, [name])[name][0] - free
    bench.assistant.hang(name, 0.0)
    if not USEFUL_WEIGHT[0] < added < USEFUL_WEIGHT[1]:
        raise GraspCertError(
            f"the weight took {added:.0%} of {name}'s strength; use one that takes from "
            f"{USEFUL_WEIGHT[0]:.0%} to {USEFUL_WEIGHT[1]:.0%}, and hang it so that closing lifts it"
        )
    at_the_finger = weight / (GUIDE_LOSS if servo.linkage == "tendon" else 1.0)
    scale = at_the_finger / (added * servo.torque / servo.horn_radius)
    if not 0.1 < scale < 10:
        raise GraspCertError(f"{name} lifted {scale:.2g} times what it should; check the grams")
    return config.with_servo(name, tension_scale=round(scale, 3))


def _lift(
    bench: Bench, config: HandConfig, names: list[str], share: float = 1.0
) -> dict[str, Floats]:
    """Each one's mean effort and speed (rad/s), as it closes at this share of the usual speed."""
    scene = config.load_scene()
    hand = scene.hand()
    lengths = hand.by_name(np.abs(hand.travel))
    servos = {name: config.servos[name] for name in names}
    opened = {servo.channel: servo.ends[0] for servo in servos.values()}
    bench.arm({servo.channel: servo.travel for servo in config.servos.values()})
    bench.start(opened, config.limits.stagger)
    bench.wait(SETTLE_TIME)
    speed, began = share * scene.gate_settings().close_speed, bench.clock()
    meter = EffortMeter(config)
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    while (flexion := speed * (bench.clock() - began)) < LIFT[1]:
        for name, servo in servos.items():
            bench.widths[servo.channel] = servo.pulse(flexion * lengths[name])
        report = bench.tick()
        if (efforts := meter.read(report)) and flexion > LIFT[0]:
            for name, servo in servos.items():
                effort = report.efforts.get(servo.channel, efforts[name])  # a bus's, uncorrected
                samples[name].append((effort, report.speeds.get(servo.channel, 0.0)))
    bench.glide(opened)
    return {name: np.mean(rows, axis=0) for name, rows in samples.items()}
