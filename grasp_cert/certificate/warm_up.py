"""Every kernel compiled, or loaded from the disk, before a grasp begins.

`make install` runs this module, so that no later start has to compile.
"""

import gc
from functools import cache

import numpy as np

from grasp_cert.certificate.capacity.quality_bracket import QualityBracket
from grasp_cert.certificate.episode import Episode
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.core.observation import NO_CONTACTS, Observation
from grasp_cert.files.scene import load_scene
from grasp_cert.model.hand_state import SAME_FRAME, STOP, HandState, Linkage
from grasp_cert.sensing.pipeline import SensingPipeline
from grasp_cert.sensing.rows import move_rows


@cache
def warm_up(has_hand: bool) -> None:
    """With `has_hand`, the kernels that take joint angles too."""
    normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
    pinch = Contacts.from_arrays(-0.01 * normals, normals, normals, frame=WORLD_FRAME)
    sensing = SensingPipeline(CertificateSettings())
    sensing.sense(Observation(0.0, pinch), None)
    sensing.tare.zero()
    sensed = sensing.sense(Observation(1.0, pinch), None)._replace(table=pinch.table)
    if has_hand:
        move_rows(NO_CONTACTS.table, SAME_FRAME)
        one = np.zeros((1, 1))
        linkage = Linkage(SAME_FRAME, np.array([SAME_FRAME]), np.zeros((1, STOP + 1)), one, one)
        sensed = sensed._replace(hand=HandState(0.0, linkage, True, None))
    Episode(CertificateSettings(), Tuning(), ()).certify(sensed, None, None)


if __name__ == "__main__":
    gc.disable()  # walking the compiler's objects again and again would take a fifth of the time
    warm_up(has_hand=True)
    QualityBracket(load_scene("hinged_jaw"))
