"""One simulated grasp on a scene, told in a sentence."""

import math

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Outcome
from grasp_cert.files.scene import Scene
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import LONGEST_GRASP, Lockstep

SETTLING = 0.5  # s, once the object's stand has gone
FELL = 0.1  # m
SLID = 0.01  # m


def why_not_held(scene: Scene) -> tuple[str, str]:
    """What went wrong, by the simulator's truth, or an empty text; and how the grasp ended."""
    try:
        loop = Lockstep(scene)
        sim, controller = loop.sim, loop.controller
        start = sim.object_pose()[0]
        controller.grasp()
        loop.run(LONGEST_GRASP, loop.is_done)
        outcome, took, gripped_at = controller.state.outcome, loop.time, sim.object_in_palm()[:3]
        if outcome is not Outcome.HELD and math.dist(sim.object_pose()[0], start) > FELL:
            return "the object fell before it was gripped, so it needs something to stand on", ""
        if outcome is not Outcome.HELD:
            return f"the grasp ended `{outcome}` ({controller.state.reason})", ""
        loop.run(LONGEST_GRASP, lambda: sim.stand_clear)
        loop.run(SETTLING)
    except GraspCertError as error:
        return str(error), ""
    certificate = loop.certificate
    ending = f"`{certificate.verdict}` with {grip_force(loop.contacts):.2g} N, after {took:.1f} s"
    if math.dist(sim.object_in_palm()[:3], gripped_at) > SLID:
        return "the object slid out once the hand had to bear it", ending
    return "", ending
