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
# A normal seems to point outward below these cosines: with the surface's own inward normal, and,
# where the file has no object, with the direction to the contacts' centroid.
AGAINST_SURFACE = -0.1
AGAINST_CENTROID = -0.7


@dataclass(frozen=True, kw_only=True)
class GraspReport:
    """What `check_grasp` finds out about a grasp.

    `grasp-cert check --json` prints the same values under the same names. Units are SI whatever
    the file's were, except that the angles of a roll are in degrees.

    Examples:
        Two fingers pinch a planar object, and hold 1 N along y when each presses with up to 1 N.

        >>> from grasp_cert import check_grasp
        >>> left = {"position": [-0.02, 0], "normal": [1, 0], "mu": 0.5}
        >>> right = {"position": [0.02, 0], "normal": [-1, 0], "mu": 0.5}
        >>> report = check_grasp({"contacts": [left, right]})
        >>> report.rank, report.full_rank, round(report.capacity["force_y"][1], 2)
        (3, 3, 1.0)
    """

    force_closure: bool
    """Whether the contacts can resist a load in every direction."""
    form_closure: bool
    """Whether they have closure although no contact has any friction."""
    rank: int
    """The number of independent wrenches that the contacts can apply."""
    full_rank: int
    """The rank that closure needs: 3 for a planar grasp, and 6 for a spatial one."""
    quality: float
    """The Ferrari-Canny quality Q, which has no unit and is 0.0 without force closure."""
    torque_length: float
    """The length L by which torques were divided for Q, in m."""
    cone_edges: int
    """The number of edges that each friction cone had for Q. It is 2 for a planar grasp."""
    weakest: str
    """The load that the grasp resists least, in words."""
    weakest_wrench: list[float]
    """That load as a unit vector [force; torque / L], with `full_rank` entries."""
    capacity: dict[str, tuple[float, float]]
    """By axis, such as `force_x` or `torque_z`, the largest load that is held in its negative and
    its positive direction with up to 1 N on each contact. Forces are in N, and torques in N m.
    """
    advice: Advice | None
    """Where one more contact would raise Q most: its `position` in m, its `normal`, and the
    `quality` with it. It is None unless the file has an `object`.
    """
    roll: Roll | None
    """How Q changes as the object turns about one axis, or None without `task.roll.range`. Its
    `minimum` is a proven lower bound on Q, and `closure_lost_at` is the angle at which closure is
    lost, if it is.
    """
    window: Window | None
    """The range of forces on each pad that suits the task, from `least_force` to `most_force` in N,
    or else the `conflict` that leaves none. It is None without `task.window`.
    """
    warnings: list[str]
    """Likely mistakes in the input, such as normals that point outward, each as a sentence."""
    spatial_roll: SpatialRoll | None = None
    """How Q changes as the object turns about any axis, or None without `task.roll.within`. Its
    `minimum` is a proven lower bound on Q, and closure is proven up to the angle `closure_within`.
    """
    least_grip: float | None = None
    """The least force on the hardest-pressing contact that carries `task.load`, in N, or None
    without a load. If no grip will do, it is infinite, which JSON gives as null.
    """
    shift: list[float] | None = None
    """The move of the grasp that would take the twist of `task.load` off it, in m, or None without
    a load.
    """


def check_grasp(source: str | Path | Mapping[str, Any]) -> GraspReport:
    """Check whether a set of contacts can hold, as `grasp-cert check` does.

    Args:
        source: The path of a grasp file in YAML, JSON or CSV, or a mapping with a grasp file's keys.
            The path of a mesh is relative to the file, or for a mapping to the working folder.

    Returns:
        The report. Look at its `warnings`, because likely mistakes are listed there and not raised.

    Raises:
        GraspCertError: If the file cannot be read, or a key or a value is wrong.

    Examples:
        >>> from grasp_cert import check_grasp
        >>> pad = {"mu": 0.5, "mu_torsion": 0.003}
        >>> left = pad | {"position": [-0.022, 0, 0], "normal": [1, 0, 0]}
        >>> right = pad | {"position": [0.022, 0, 0], "normal": [-1, 0, 0]}
        >>> report = check_grasp({"contacts": [left, right]})
        >>> report.force_closure, round(report.quality, 3)
        (True, 0.048)
    """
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


def _outward_normals(grasp: Grasp, shape: Shape | None) -> list[int]:
    """The contacts whose normals seem to point out of the object."""
    if shape:
        inward = np.array([shape.inward_at(position) for position in grasp.positions])
        least = np.full(len(inward), AGAINST_SURFACE)
    else:
        inward = grasp.positions.mean(axis=0) - grasp.positions
        least = AGAINST_CENTROID * np.linalg.norm(inward, axis=1)
    return np.flatnonzero((inward * grasp.normals).sum(axis=1) < least).tolist()


def _doubts(file: GraspFile, grasp: Grasp, shape: Shape | None) -> list[str]:
    doubts = []
    middle = shape.centre if shape else grasp.positions.mean(axis=0)
    distances = np.linalg.norm(middle - grasp.positions, axis=1)
    if outward := _outward_normals(grasp, shape):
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
