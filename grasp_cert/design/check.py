"""Everything that can be said of a grasp file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from grasp_cert.core.errors import require
from grasp_cert.design.advice import Advice, best_new_contact
from grasp_cert.design.cell_bounds import CellBounds
from grasp_cert.design.from_file import grasp_of, load_of, shape_of
from grasp_cert.design.grasp import PLANAR_AXES, UP, Grasp
from grasp_cert.design.roll import FixedRays, Paths, Roll, Rolling, analyse_roll
from grasp_cert.design.shapes import Shape
from grasp_cert.design.spatial_roll import SpatialRoll, analyse_spatial_roll
from grasp_cert.design.window import HERTZ_HOLDS_BELOW, Pad, Window, grip_window, relaxed_shares
from grasp_cert.files.grasp_file import GraspFile, load_grasp_file
from grasp_cert.files.schema import validate
from grasp_cert.wrench.wording import describe

AXES = ("force_x", "force_y", "force_z", "torque_x", "torque_y", "torque_z")
LARGEST_LIKELY = 0.4  # m from the contacts' centroid
SMALLEST_LIKELY = 2e-4  # m


@dataclass(frozen=True, kw_only=True)
class GraspReport:
    """What `grasp-cert check --json` prints, under the same names. Units are SI."""

    force_closure: bool
    form_closure: bool  # closure with no friction at all
    rank: int
    full_rank: int  # 3 for a planar grasp, 6 for a spatial one
    quality: float
    torque_length: float
    cone_edges: int
    weakest: str
    weakest_wrench: list[float]  # the unit load that is resisted least
    capacity: dict[str, tuple[float, float]]  # along - and +, with up to 1 N on each contact
    advice: Advice | None
    roll: Roll | None
    window: Window | None
    warnings: list[str]
    spatial_roll: SpatialRoll | None = None
    # For the task's load. JSON has no infinity, so there a grip that does not exist is null.
    least_grip: float | None = None  # N on the hardest contact
    shift: list[float] | None = None  # the move of the grasp that would take the twist off it


def check_grasp(source: str | Path | Mapping[str, Any]) -> GraspReport:
    """Check a grasp file, or a mapping with a grasp file's keys."""
    require("a grasp", source, str | os.PathLike | Mapping, "a path or a mapping")
    if isinstance(source, Mapping):
        file = validate(GraspFile, dict(source), "the grasp")
        return report_on(file, shape_of(file, Path()), [])
    file, warnings = load_grasp_file(Path(source))
    return report_on(file, shape_of(file, Path(source).parent), warnings)


def report_on(
    file: GraspFile,
    shape: Shape | None,
    warnings: list[str],
    progress: Callable[[float], None] = lambda share: None,
) -> GraspReport:
    """`progress` is told the share of a roll's allowed work that is done."""
    grasp = grasp_of(file)
    task = file.task
    quality, rank, weakest = grasp.quality()
    roll = None
    spatial_roll = None
    if shape and task.roll and task.roll.range:
        rolling = Rolling(grasp, _paths(file, grasp, shape))
        roll = analyse_roll(rolling, *task.roll.range, progress)
    elif shape and task.roll and task.roll.within:
        bounds = CellBounds(grasp, shape)
        spatial_roll = analyse_spatial_roll(bounds, len(grasp.mu), task.roll.within, progress)
    warnings = [*warnings, *_doubts(file, grasp, shape)]
    load = load_of(file)
    return GraspReport(
        force_closure=quality > 0,
        form_closure=quality > 0 and not (grasp.mu.any() or grasp.mu_torsion.any()),
        rank=rank,
        full_rank=len(weakest),
        quality=quality,
        torque_length=grasp.torque_length,
        cone_edges=2 if grasp.planar else grasp.cone_edges,
        weakest=describe(weakest.tolist(), -1),
        weakest_wrench=(0.0 - weakest).tolist(),
        capacity={
            AXES[k]: _capacities(grasp, k) for k in (PLANAR_AXES if grasp.planar else range(6))
        },
        advice=best_new_contact(grasp, shape) if shape else None,
        roll=roll,
        window=_window(file, grasp, warnings),
        warnings=warnings,
        spatial_roll=spatial_roll,
        least_grip=None if load is None else grasp.least_grip(load),
        shift=None if load is None else grasp.shift(load)[: file.dimension].tolist(),
    )


def _paths(file: GraspFile, grasp: Grasp, shape: Shape) -> Paths:
    roll = file.task.roll
    assert roll
    assert roll.range
    axis = np.array(roll.axis or UP)
    if not roll.fingertip_radius:
        return FixedRays(grasp, shape, axis)
    from grasp_cert.design.rolling_tips import RollingTips  # SciPy's integrators are slow to load

    first, last = np.radians(roll.range)
    return RollingTips(grasp, shape, axis, file.metres * roll.fingertip_radius, (first, last))


def _capacities(grasp: Grasp, axis: int) -> tuple[float, float]:
    unit = grasp.torque_length if axis >= 3 else 1.0
    load = np.eye(6)[axis]
    return unit * grasp.capacity(-load), unit * grasp.capacity(load)


def _window(file: GraspFile, grasp: Grasp, warnings: list[str]) -> Window | None:
    if not (task := file.task.window):
        return None
    pad = Pad(file.metres * task.pad_radius, task.pad_modulus)
    shares = (1.0, 1.0)
    if m := task.material:
        shares = relaxed_shares(
            m.relaxed_stiffness, m.maxwell_stiffness, m.relaxation_time, m.hold_time, m.uncertainty
        )
    window = grip_window(grasp, pad, task.quality, task.crush_force, task.energy_budget, shares)
    if (width := pad.patch_radius(window.most_force) / pad.radius) > HERTZ_HOLDS_BELOW:
        warnings.append(
            f"at {window.most_force:.3g} N the patch is {width:.2f} of the pad's radius, too wide for Hertz theory"
        )
    return window


def _doubts(file: GraspFile, grasp: Grasp, shape: Shape | None) -> list[str]:
    doubts = []
    inward = (shape.centre if shape else grasp.positions.mean(axis=0)) - grasp.positions
    distances = np.linalg.norm(inward, axis=1)
    if outward := np.flatnonzero((inward * grasp.normals).sum(axis=1) < -0.7 * distances).tolist():
        doubts.append(
            f"the normals of contacts {outward} seem to point outward; they must point into the object"
        )
    if (
        "units" not in file.model_fields_set
        and max(distances.max(), grasp.mu_torsion.max() * 10) > LARGEST_LIKELY
    ):
        doubts.append(
            "these sizes look like millimetres; if they are, say `units: mm` or pass --units mm"
        )
    if file.units == "mm" and 0 < distances.max() < SMALLEST_LIKELY:
        doubts.append("these sizes look like metres, but the units are mm")
    if (window := file.task.window) and file.metres * window.pad_radius > LARGEST_LIKELY:
        doubts.append(f"pad_radius looks too large; like every length, it is in {file.units}")
    if grasp.torque_length < 0.01 * distances.max() and file.units == "mm":
        doubts.append("torque_length is tiny; with `units: mm` it is in millimetres too")
    if grasp.planar and grasp.mu_torsion.any():
        doubts.append("mu_torsion has no effect on a planar grasp")
    if shape:
        points, _ = shape.sample(5000)
        gaps = [np.linalg.norm(points - position, axis=1).min() for position in grasp.positions]
        if off := np.flatnonzero(gaps > 0.05 * np.linalg.norm(np.ptp(points, axis=0))).tolist():
            doubts.append(
                f"contacts {off} are not on the object's surface; check its size and centre"
            )
    return doubts
