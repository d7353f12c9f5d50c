"""Each servo's baseline, learnt by closing the empty hand once."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import Baseline
from grasp_cert.hardware.bench import Bench
from grasp_cert.hardware.drivers.efforts import EffortMeter
from grasp_cert.hardware.strength import measure_back_emf

SETTLE_TIME = 0.5  # s
POINTS = 30  # over the whole travel
SLACK_PART = 0.15  # share of the closing in which the tendon may still be slack
CLEAR_RISE = 0.07  # of effort
EARLIEST_FIST = 0.09  # flexion by which one finger, such as a thumb, may be met before the rest
LEAST_EFFORT = 0.02  # that a sound shunt shows while its servo pulls a finger


def learn_baselines(bench: Bench, config: HandConfig) -> HandConfig:
    """The hand file with new baselines. The fingers close together, at the speed of `grasp`."""
    scene = config.load_scene()
    hand = scene.hand()
    close_speed = scene.gate_settings().close_speed
    lengths = hand.by_name(np.abs(hand.travel))
    for name, servo in config.servos.items():
        if setup := bench.setups.get(servo.channel):
            config = config.with_servo(name, homing_offset=setup.homing_offset)
    if config.board.is_bus:
        config = measure_back_emf(bench, config)
    servos = config.servos
    opened = {servo.channel: servo.ends[0] for servo in servos.values()}
    bench.arm({servo.channel: servo.travel for servo in servos.values()})
    bench.start(opened, config.limits.stagger)
    bench.wait(SETTLE_TIME)
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in servos}
    meter = EffortMeter(config)
    closing = set(servos)
    began = bench.clock()
    while closing:
        elapsed = bench.clock() - began
        efforts = meter.read(bench.tick())
        for name in sorted(closing):
            servo, speed = servos[name], close_speed * lengths[name]
            if efforts:
                samples[name].append((speed * (elapsed - config.latency), efforts[name]))
            is_at_end = speed * elapsed >= min(servo.wound(servo.ends[1]), lengths[name])
            if is_at_end or efforts.get(name, 0.0) > config.limits.sustained_effort:
                closing.remove(name)
            else:
                bench.widths[servo.channel] = servo.pulse(speed * elapsed)
    bench.glide(opened)
    rows = {name: np.array(points) for name, points in samples.items()}
    least = 0.0 if config.board.is_bus else LEAST_EFFORT
    curves = {name: _curve(name, rows[name], lengths[name] / POINTS, least) for name in rows}
    for name, fist in _fists(rows, lengths).items():
        config = config.with_servo(name, baseline=Baseline(curve=curves[name], fist=round(fist, 5)))
    return config


def _curve(name: str, samples: Floats, spacing: float, least: float) -> list[tuple[float, float]]:
    """From (m wound, effort) samples, averaged over each `spacing` of tendon."""
    samples = samples[samples[:, 0] >= 0]
    bins = (samples[:, 0] // spacing).astype(int)
    curve = np.array([samples[bins == each].mean(axis=0) for each in np.unique(bins)])
    if len(curve) < POINTS // 4 or np.median(curve[:, 1]) < least:
        raise GraspCertError(
            f"{name} was blocked, or drew no current; empty the hand, or run `grasp-cert doctor`"
        )
    return [(round(at, 5), round(min(effort, 1.0), 3)) for at, effort in curve.tolist()]


def _fists(samples: dict[str, Floats], lengths: dict[str, float]) -> dict[str, float]:
    """The tendon (m) that each has wound when it meets the others, which all do at about one time.

    A finger that only grazes them shows no clear bend.
    """
    bends = {name: _bend(*rows.T) for name, rows in samples.items()}
    clear = {name: at / lengths[name] for name, at in bends.items() if at}
    if not clear:
        return {name: float(rows[-1, 0]) for name, rows in samples.items()}
    usual = float(np.median(list(clear.values())))
    return {
        name: length * min(max(clear.get(name, usual), usual - EARLIEST_FIST), usual)
        for name, length in lengths.items()
    }


def _bend(wound: Floats, efforts: Floats) -> float | None:
    """Where a straight line that bends upward once fits the efforts best, if it bends clearly."""
    is_taut = wound > SLACK_PART * wound[-1]
    wound = wound[is_taut]
    efforts = efforts[is_taut]
    fits = []
    for bend in np.linspace(wound[len(wound) // 2], wound[-1], POINTS)[:-1]:
        shapes = np.column_stack([np.ones(len(wound)), wound, np.maximum(wound - bend, 0.0)])
        factors = np.linalg.lstsq(shapes, efforts, rcond=None)[0]
        rise = factors[2] * (wound[-1] - bend)
        fits.append((float(np.linalg.norm(shapes @ factors - efforts)), float(bend), rise))
    _, bend, rise = min(fits)
    return bend if rise > CLEAR_RISE else None
