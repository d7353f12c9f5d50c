"""Q and the least grip of many candidate grasps, straight from arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_CONTACTS
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.spreadsheet import UNITS
from grasp_cert.wrench.cones import stacked_cones, stacked_wrenches, usual_references
from grasp_cert.wrench.least_grip import least_grips
from grasp_cert.wrench.quality import ferrari_canny

AT_ONCE = 400_000  # wrenches, which bounds the memory


def grasp_quality(
    positions: ArrayLike,
    normals: ArrayLike,
    mu: ArrayLike,
    *,
    mu_torsion: ArrayLike = 0.0,
    origin: ArrayLike = (0.0, 0.0, 0.0),
    torque_length: float | None = None,
    cone_edges: int = 8,
    units: str = "m",
) -> Any:
    """Compute the Ferrari-Canny quality Q of one grasp, or of many on every core.

    Q is the radius of the largest ball about the origin inside the convex hull of the friction
    cones' edges, taken as wrenches [f; torque / L] for a unit normal force. It depends on `origin`,
    `torque_length` and `cone_edges`, so compare values only under the same ones. The keywords mean
    what they do in a grasp file, and the result equals the `quality` of `check_grasp`.

    Args:
        positions: The contact points, in `units`. The shape is (k, 3) for one grasp of up to 256
            contacts, or (m, k, 3) for a stack of m grasps.
        normals: The normals, of the same shape. They point into the object, and may have any length.
        mu: The friction coefficient: one value, one for each contact, or an array of shape (m, k).
        mu_torsion: The torsional friction of soft contacts, a length in `units`, shaped like `mu`.
        origin: The point about which torques are taken, in `units`, of shape (3,) or (m, 3).
        torque_length: The length L by which torques are divided, in `units`. The default is 0.06 m.
        cone_edges: The number of edges of each friction cone, from 3 to 64.
        units: The unit of every length, "m" or "mm".

    Returns:
        Q, which has no unit and is 0.0 without force closure. It is a float for one grasp, and an
            array of shape (m,) for a stack.

    Raises:
        GraspCertError: If a shape is wrong, a value is not finite, a normal is zero, or a friction
            is negative.

    Examples:
        Two points cannot resist a twist about the line between them, but two soft pads can.

        >>> from grasp_cert import grasp_quality
        >>> positions, normals = [[-0.022, 0, 0], [0.022, 0, 0]], [[1, 0, 0], [-1, 0, 0]]
        >>> grasp_quality(positions, normals, mu=0.5)
        0.0
        >>> round(grasp_quality(positions, normals, mu=0.5, mu_torsion=0.003), 3)
        0.048
    """
    stack = _Stack(positions, normals, mu, mu_torsion, origin, torque_length, units)
    edges = CertificateSettings.checked("cone_edges", cone_edges)
    return stack.results(lambda cones, _: ferrari_canny(stacked_wrenches(cones, edges)), edges + 2)


def least_grip(
    positions: ArrayLike,
    normals: ArrayLike,
    mu: ArrayLike,
    force: ArrayLike,
    torque: ArrayLike = (0.0, 0.0, 0.0),
    *,
    mu_torsion: ArrayLike = 0.0,
    origin: ArrayLike = (0.0, 0.0, 0.0),
    units: str = "m",
) -> Any:
    """Compute the least grip that carries a load, for one grasp or for many.

    Among all contact forces that balance the load and lie within their round friction cones, it
    finds those whose largest normal force is smallest: min max f_n. It leaves no reserve.

    Args:
        positions: The contact points, in `units`. The shape is (k, 3) for one grasp of up to 256
            contacts, or (m, k, 3) for a stack of m grasps.
        normals: The normals, of the same shape. They point into the object, and may have any length.
        mu: The friction coefficient: one value, one for each contact, or an array of shape (m, k).
        force: The force on the object, in N, of shape (3,) or (m, 3).
        torque: The torque on the object about `origin`, in N times `units`, shaped like `force`.
        mu_torsion: The torsional friction of soft contacts, a length in `units`, shaped like `mu`.
        origin: The point at which the force acts, in `units`, of shape (3,) or (m, 3).
        units: The unit of every length, "m" or "mm".

    Returns:
        The largest normal force of any contact, in N, or infinity if no grip carries the load. It is
            a float for one grasp, and an array of shape (m,) for a stack.

    Raises:
        GraspCertError: If a shape is wrong, a value is not finite, a normal is zero, or a friction
            is negative.

    Examples:
        Two pads carry a weight W by friction when each presses with W / 2μ.

        >>> from grasp_cert import least_grip
        >>> positions, normals = [[-0.022, 0, 0], [0.022, 0, 0]], [[1, 0, 0], [-1, 0, 0]]
        >>> round(least_grip(positions, normals, mu=0.5, force=[0, 0, -2.0]), 2)
        2.0
    """
    stack = _Stack(positions, normals, mu, mu_torsion, origin, None, units)
    forces = _numbers("force", force, (len(stack.arms), 3))
    torques = _numbers("torque", torque, forces.shape) / stack.length
    # About each grasp's centroid, so that a far origin costs no precision.
    centres = stack.arms.mean(axis=1)
    stack.arms = stack.arms - centres[:, None]
    loads = np.hstack([forces, torques - np.cross(centres, forces)])
    return stack.results(lambda cones, part: least_grips(cones, loads[part]), 4)


class _Stack:
    """Checked contacts of m grasps, with lengths in units of the torque length."""

    def __init__(
        self,
        positions: ArrayLike,
        normals: ArrayLike,
        mu: ArrayLike,
        mu_torsion: ArrayLike,
        origin: ArrayLike,
        torque_length: float | None,
        units: str,
    ) -> None:
        if not isinstance(units, str) or units not in UNITS:
            raise unknown_name("units", units, UNITS)
        points = _numbers("positions", positions, None)
        if (
            points.ndim not in (2, 3)
            or points.shape[-1] != 3
            or not 0 < points.shape[-2] <= MAX_CONTACTS
        ):
            raise GraspCertError(
                f"positions must have shape (k, 3) or (m, k, 3), with k from 1 to {MAX_CONTACTS}, not {points.shape}"
            )
        self._is_one = points.ndim == 2
        stack = points.reshape(-1, *points.shape[-2:])
        self.length = CertificateSettings.torque_length / UNITS[units]
        if torque_length is not None:
            self.length = float(_numbers("torque_length", torque_length, ()))
        inward = _numbers("normals", normals, stack.shape)
        sizes = np.linalg.norm(inward, axis=2, keepdims=True)
        self._mu = _numbers("mu", mu, stack.shape[:2])
        twists = _numbers("mu_torsion", mu_torsion, stack.shape[:2])
        if not (self.length > 0 and sizes.all()) or (self._mu < 0).any() or (twists < 0).any():
            raise GraspCertError(
                "normals and torque_length must not be zero, nor any friction negative"
            )
        self.arms = (stack - _numbers("origin", origin, (len(stack), 3))[:, None]) / self.length
        self._normals, self._twists = inward / sizes, twists / self.length

    def results(self, solve: Callable[[Floats, slice], ArrayLike], wrenches: int) -> Any:
        """`solve` takes the cones of a part of the stack, and needs so many wrenches for each."""
        results = np.empty(len(self.arms))
        step = AT_ONCE // (self.arms.shape[1] * wrenches)
        for start in range(0, len(results), step):
            part = slice(start, start + step)
            normals = self._normals[part]
            cones = stacked_cones(
                self.arms[part],
                normals,
                usual_references(normals),
                self._mu[part],
                self._twists[part],
            )
            results[part] = solve(cones, part)
        return float(results[0]) if self._is_one else results


def _numbers(name: str, value: ArrayLike, shape: tuple[int, ...] | None) -> Floats:
    try:
        array = np.asarray(value, dtype=np.float64)
        array = array if shape is None else np.broadcast_to(array, shape)
    except (TypeError, ValueError):
        fitting = f" that fit the shape {shape}" if shape else ""
        raise GraspCertError(f"{name} must be numbers{fitting}") from None
    if not np.isfinite(array).all():
        raise GraspCertError(f"{name} must be finite")
    return array
