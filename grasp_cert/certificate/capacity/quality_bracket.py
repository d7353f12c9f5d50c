"""A bracket on Q for a hand that knows only where each finger stopped.

The lower end is half the least Q of three guesses, in which the palm and one link of each finger
touch: the first, the last, or the last but one. Trials bear that out, but it is no theorem.

The upper end is the most torque that a unit of force could exert about the grasp's long axis,
from contacts as far from that axis as the fingers are: (r √(1 + μ²) + μ_torsion) / L.
"""

import math

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.files.scene import Scene
from grasp_cert.model.stop_poses import Faces, StopPoses
from grasp_cert.wrench.cones import stacked_cones, usual_references, wrenches_of
from grasp_cert.wrench.quality import ferrari_canny

MISPLACED = 0.5  # share of a guess's Q that is counted on


class QualityBracket:
    def __init__(self, scene: Scene) -> None:
        self._poses = StopPoses(scene)
        self._asked: object = None
        self._answer = (0.0, 0.0)
        # The first call loads its kernels, which must not happen in the middle of a grasp.
        halfway = np.full(len(scene.hand().actuators), 0.5)
        self.of(halfway, halfway > 0, CertificateSettings())

    def of(
        self, met_at: Floats, on_object: np.ndarray, settings: CertificateSettings
    ) -> tuple[float, float]:
        """From the flexion at which each actuator's finger met the object, if it is on it."""
        stops = {int(each): round(float(met_at[each]), 2) for each in np.flatnonzero(on_object)}
        if (stops, settings) != self._asked:
            self._asked = stops, settings
            fingers = [self._poses.links(*stop) for stop in stops.items()]
            self._answer = self._bracket([each for each in fingers if len(each.normals)], settings)
        return self._answer

    def _bracket(self, fingers: list[Faces], settings: CertificateSettings) -> tuple[float, float]:
        if not fingers:
            return 0.0, 0.0
        palm = self._poses.palm(_joined(fingers).positions.mean(axis=0))
        guesses = (
            _joined([palm, *(_one_link(finger, link) for finger in fingers)])
            for link in (0, -2, -1)
        )
        least = MISPLACED * min(_quality(guess, settings) for guess in guesses)
        places = _joined([palm, *fingers]).positions
        arms = places - places.mean(axis=0)
        long_axis = np.linalg.svd(arms)[2][0]
        reach = np.linalg.norm(np.cross(arms, long_axis), axis=1).max() + self._poses.half_width
        most = (reach * math.hypot(1, settings.mu) + settings.mu_torsion) / settings.torque_length
        return least, max(float(most), least)


def _one_link(finger: Faces, link: int) -> Faces:
    return Faces(finger.positions[link:][:1], finger.normals[link:][:1])


def _joined(faces: list[Faces]) -> Faces:
    return Faces(*map(np.concatenate, zip(*faces, strict=True)))


def _quality(faces: Faces, settings: CertificateSettings) -> float:
    length, ones = settings.torque_length, np.ones((1, len(faces.normals)))
    arms = (faces.positions - faces.positions.mean(axis=0)) / length
    references = usual_references(faces.normals)
    (cones,) = stacked_cones(
        arms, faces.normals, references, settings.mu * ones, settings.mu_torsion / length * ones
    )
    return float(ferrari_canny(wrenches_of(cones, settings.cone_edges)))
