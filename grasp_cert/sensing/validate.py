"""A cloud made fit to use: defaults filled in, normals made unit, and malformed values refused."""

import math

import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import (
    BASES,
    ENVIRONMENT,
    FIELDS,
    MAX_FINGERS,
    MAX_POINTS,
    OPTIONAL,
    UNLABELLED,
    Contacts,
)
from grasp_cert.core.errors import GraspCertError
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.vectors import norm3, vector_at
from grasp_cert.sensing import tuning
from grasp_cert.sensing.rows import distance

LARGEST_VALUE = 1e9
ANY_LINK = 1 << 30  # without a model, a link is only a label
NEVER_NEGATIVE = (
    column.MU,
    column.MU_TORSION,
    column.ENERGY,
    column.FORCE_ERROR,
    column.SLIP,
    column.TENDON_ENERGY,
)
SOUND, NOT_FINITE, ZERO_NORMAL, NEGATIVE, BAD_LABEL, HUGE_MU, NEGATIVE_DEPTH, TOO_FAR = range(8)
FAULTS = {
    NOT_FINITE: "{field} is {value:g}, not a usable number",
    ZERO_NORMAL: "its normal has zero length",
    NEGATIVE: "{field} is negative ({value:g})",
    BAD_LABEL: "{field} {value:g} is not a valid index",
    HUGE_MU: "mu is {value:g}, which no material has; is it a percentage?",
    NEGATIVE_DEPTH: "depth is negative ({value:g}); it is an indentation, not a distance",
    TOO_FAR: "it lies too far from the others for one hand; positions must be in metres, not millimetres",
}


class Validator:
    """Completes each cloud into the same memory, so a table lasts until the next."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._table = np.zeros((MAX_POINTS, len(FIELDS)))
        self._defaults = {
            "mu": settings.mu,
            "mu_torsion": settings.mu_torsion,
            "force_error": settings.force_error,
            "basis": BASES.index(settings.basis),
            "finger": UNLABELLED,
        }
        self._widest = tuning.WIDEST_GRASP * max(
            settings.torque_length, CertificateSettings.torque_length
        )
        self._fillers: dict[frozenset[str], Floats] = {}

    def complete(self, contacts: Contacts, links: int = ANY_LINK) -> Floats:
        """The contacts with every field filled in, or an error that names the first fault."""
        count = len(contacts.table)
        if count > MAX_POINTS:
            raise GraspCertError(f"{count} points are more than the limit of {MAX_POINTS}")
        table = self._table[:count]
        fault, row, field = _complete(
            table, contacts.table, self._filler(contacts.given), links, self._widest
        )
        if fault != SOUND:
            cause = FAULTS[fault].format(field=FIELDS[field], value=table[row, field])
            raise GraspCertError(f"contact {row}: {cause}")
        return table

    def _filler(self, given: frozenset[str]) -> Floats:
        """A row with the default of each absent field, and NaN for those that are given."""
        if given not in self._fillers:
            absent = set(OPTIONAL) - given
            self._fillers[given] = np.array(
                [self._defaults.get(name, 0.0) if name in absent else math.nan for name in FIELDS]
            )
        return self._fillers[given]


@kernel
def _complete(
    table: Floats, given: Floats, filler: Floats, links: int, widest: float
) -> tuple[int, int, int]:
    """Copy `given` into `table`. Returns the first fault, with its row and column."""
    first = -1  # of the hand's contacts
    for index in range(len(given)):
        row = table[index]
        for k in range(len(row)):
            row[k] = given[index, k] if math.isnan(filler[k]) else filler[k]
            if not abs(row[k]) < LARGEST_VALUE:
                return NOT_FINITE, index, k
        for k in NEVER_NEGATIVE:
            if row[k] < 0:
                return NEGATIVE, index, k
        if not _is_index(row[column.BASIS], 0, column.SIMULATED + 1):
            return BAD_LABEL, index, column.BASIS
        is_labelled = math.isnan(filler[column.FINGER])
        if is_labelled and not _is_index(row[column.FINGER], ENVIRONMENT, MAX_FINGERS):
            return BAD_LABEL, index, column.FINGER
        if row[column.FINGER] != ENVIRONMENT and not _is_index(row[column.LINK], 0, links):
            return BAD_LABEL, index, column.LINK
        length = norm3(vector_at(row, column.NORMAL))
        if length < 1e-9:
            return ZERO_NORMAL, index, column.NORMAL
        for k in range(column.NORMAL, column.NORMAL + 3):
            row[k] /= length
        if row[column.FINGER] == ENVIRONMENT:
            continue
        if row[column.MU] > tuning.LARGEST_MU:
            return HUGE_MU, index, column.MU
        if row[column.DEPTH] < -tuning.DEPTH_ROUNDING:
            return NEGATIVE_DEPTH, index, column.DEPTH
        first = index if first < 0 else first
        if distance(row, table[first]) > widest:
            return TOO_FAR, index, column.POSITION
    return SOUND, 0, 0


@helper
def _is_index(value: float, first: int, end: int) -> bool:
    return first <= value < end and value == math.floor(value)
