"""Contacts on an object: one row each, in the columns of the `contact_wrenches` cloud."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError, require, unknown_name

REQUIRED = ("x", "y", "z", "normal_x", "normal_y", "normal_z", "force_x", "force_y", "force_z")
OPTIONAL = (
    "torsion", "mu", "mu_torsion", "depth", "energy", "force_error", "basis", "finger", "slip", "link", "tendon_energy",
)  # fmt: skip
FIELDS = REQUIRED + OPTIONAL
POSITION = 0
NORMAL = 3
FORCE = 6
TORSION, MU, MU_TORSION, DEPTH, ENERGY, FORCE_ERROR, BASIS, FINGER, SLIP, LINK, TENDON_ENERGY = (
    range(9, len(FIELDS))
)

# Values of the finger column, beside the fingers' own indices.
PALM = -1
ENVIRONMENT = -2
UNLABELLED = -3

BASES = ("measured", "assumed_load", "simulated")  # the basis column is an index into these
MEASURED, ASSUMED_LOAD, SIMULATED = range(3)
OBJECT_FRAME = "object"  # moves with the object
WORLD_FRAME = "world"  # that of the hand's model
MAX_POINTS = 2048  # in a cloud
MAX_CONTACTS = 256  # once each pad's points are gathered
MAX_FINGERS = 32


@dataclass(frozen=True)
class Contacts:
    """The contacts on one object at one instant. Build them with `from_arrays`.

    `len(contacts)` is the number of contacts, n.

    Examples:
        Two pads press on a block that is 44 mm wide, with 3 N each.

        >>> import numpy as np
        >>> from grasp_cert import Contacts
        >>> normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])  # into the object
        >>> contacts = Contacts.from_arrays(-0.022 * normals, normals, 3 * normals, finger=[0, 1])
        >>> len(contacts)
        2
        >>> contacts.finger_wrench(0).tolist()
        [3.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    """

    table: Floats
    """One row for each contact, of shape (n, 20). The columns are the position, the normal and the
    force, and then the optional fields in the order in which `from_arrays` lists them.
    """
    given: frozenset[str]
    """The names of the optional fields that the source filled in."""
    frame: str = OBJECT_FRAME
    """The name of the frame that the vectors are in."""

    @classmethod
    def from_arrays(
        cls,
        positions: ArrayLike,
        normals: ArrayLike,
        forces: ArrayLike,
        *,
        frame: str = OBJECT_FRAME,
        **optional: ArrayLike,
    ) -> "Contacts":
        """Build contacts from arrays in SI units.

        Only the shapes are checked here. Values that cannot be used, such as a NaN, later give the
        verdict `unknown`. The certificate's settings stand in for optional fields that are absent.
        These are the optional fields:

        | Field | Meaning |
        |---|---|
        | `torsion` | The torque on the object about the normal, in N m |
        | `mu` | The friction coefficient |
        | `mu_torsion` | The torsional friction, in m |
        | `depth` | The indentation, in m |
        | `energy` | The elastic energy in the contact, in J |
        | `force_error` | The bound on the force's error, in N |
        | `basis` | 0 for measured, 1 for an assumed load, or 2 for simulated |
        | `finger` | An index into the scene's fingers, -1 for the palm, or -2 for the environment |
        | `slip` | The sliding speed, in m/s |
        | `link` | The id of the touching body in the scene's model |
        | `tendon_energy` | The contact's share of the energy in its finger's tendon, in J |

        Args:
            positions: The contact points, of shape (n, 3), in m. With no contact, n is 0.
            normals: The normals, of shape (n, 3), which point into the object.
            forces: The forces that act on the object, of shape (n, 3), in N.
            frame: The frame of those vectors, such as "object", "palm" or "world". Q takes torques
                about the origin in "object", and about the contacts' centroid in any other frame.
            **optional: Any of the optional fields, each as one value or as one for each contact.

        Returns:
            The contacts, which hold a copy of the arrays.

        Raises:
            GraspCertError: If an array has the wrong shape, or a field's name is unknown.
        """
        require("frame", frame, str, "text")
        vectors = [
            _vectors(name, value)
            for name, value in (("positions", positions), ("normals", normals), ("forces", forces))
        ]
        if len({len(array) for array in vectors}) > 1:
            raise GraspCertError("positions, normals and forces must have the same number of rows")
        table = np.zeros((len(vectors[0]), len(FIELDS)))
        table[:, : len(REQUIRED)] = np.hstack(vectors)
        for name, value in optional.items():
            if name not in OPTIONAL:
                raise unknown_name("contact field", name, OPTIONAL)
            try:
                table[:, FIELDS.index(name)] = value
            except (TypeError, ValueError):
                raise GraspCertError(f"{name} must be one number or {len(table)}") from None
        return cls(table, frozenset(optional), frame)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def frame_name(self) -> str:
        """The name of the frame without its namespace, such as "object" for "left/object"."""
        return frame_name(self.frame)

    @property
    def positions(self) -> Floats:
        """The contact points, of shape (n, 3), in m."""
        return self.table[:, POSITION : POSITION + 3]

    @property
    def normals(self) -> Floats:
        """The normals, of shape (n, 3), which point into the object."""
        return self.table[:, NORMAL : NORMAL + 3]

    @property
    def forces(self) -> Floats:
        """The forces that act on the object, of shape (n, 3), in N."""
        return self.table[:, FORCE : FORCE + 3]

    def finger_wrench(self, finger: int) -> Floats:
        """Add up what one finger applies to the object.

        Args:
            finger: The finger's index, as in the contacts' `finger` field.

        Returns:
            An array of shape (6,): the force in N, then the torque about the frame's origin in N m.
        """
        torques = np.cross(self.positions, self.forces) + self.table[:, [TORSION]] * self.normals
        return np.hstack([self.forces, torques])[self.table[:, FINGER] == finger].sum(axis=0)


def frame_name(frame: str) -> str:
    """The frame without its namespace: "object" for "left/object"."""
    return frame.rpartition("/")[2]


def _vectors(name: str, value: ArrayLike) -> Floats:
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise GraspCertError(f"{name} must be an (n, 3) array of numbers") from None
    if array.size and (array.ndim != 2 or array.shape[1] != 3):
        raise GraspCertError(f"{name} must have shape (n, 3), not {array.shape}")
    return array.reshape(-1, 3)
