"""Which parts of a bare model make a hand: its palm, its fingers and their actuators."""

from dataclasses import dataclass

import mujoco
import numpy as np

from grasp_cert.core.errors import GraspCertError
from grasp_cert.model.bodies import ancestors, common_ancestor
from grasp_cert.model.scene_model import SLIDE

LONGEST_FINGER = 0.3  # m; a longer branch is a second arm


@dataclass
class Anatomy:
    palm: int
    fingers: list[list[int]]  # the bodies at which each begins
    actuators: list[list[int]]  # of each finger


def find_hand(model: mujoco.MjModel) -> Anatomy:
    """The last body at which driven chains branch, or else the last driven joint as a single jaw."""
    driven = [_driven_bodies(model, actuator) for actuator in range(model.nu)]
    for bodies in driven:
        bodies |= {int(body) for pair in _ties(model, False) if bodies & set(pair) for body in pair}
    moved = set().union(*driven)
    if not moved:
        raise GraspCertError("the model has no actuator that drives a joint or a tendon")
    carriers = {above for body in moved for above in ancestors(model, body)[1:]}
    tips = sorted(moved - carriers)
    hand_tips = tips[-1:]
    for body in range(model.nbody):
        carried = [tip for tip in tips if body in (0, *ancestors(model, tip))]
        branches = len(carried) > 1 and common_ancestor(model, carried) == body
        is_part = (
            len(hand_tips) > 1
            and model.body_weldid[common_ancestor(model, hand_tips)] == model.body_weldid[body] != 0
        )
        if branches and not is_part and _reach(model, body, carried) < LONGEST_FINGER:
            hand_tips = carried
    palm = common_ancestor(model, model.body_parentid[hand_tips].tolist())
    roots = [
        body for body in _first_moving(model, palm) if _is_linked(model, body, moved, hand_tips)
    ]
    fingers = _joined(model, roots)
    actuators = [
        [index for index, bodies in enumerate(driven) if _drives(model, bodies, finger)]
        for finger in fingers
    ]
    shared = next((own for own in actuators if own), None)
    if not shared:
        name = model.body(palm).name or "world"
        raise GraspCertError(f"no actuator drives a finger of {name!r}, which looks like the palm")
    used = sorted({each for own in actuators for each in own})
    if (model.actuator_plugin[used] >= 0).any():
        raise GraspCertError(
            "the fingers' actuators are plugins, whose force nothing bounds; make them position servos"
        )
    if any(model.body_weldid[palm] in driven[each] for each in used):  # a slider that works them
        palm = int(model.body_parentid[model.body_weldid[palm]])
    return Anatomy(palm, fingers, [own or shared for own in actuators])


def touching_geoms(model: mujoco.MjModel, roots: list[int]) -> np.ndarray:
    collides = (model.geom_contype | model.geom_conaffinity) > 0
    is_below = [bool({*roots} & {*ancestors(model, body)}) for body in model.geom_bodyid]
    return np.flatnonzero(collides & is_below)


def sides(model: mujoco.MjModel, hand: Anatomy) -> list[np.ndarray]:
    """Each finger's geoms. A single jaw closes against the palm's."""
    found = [touching_geoms(model, finger) for finger in hand.fingers]
    if len(found) == 1:
        is_fixed = model.body_weldid[model.geom_bodyid] == model.body_weldid[hand.palm]
        found.append(np.flatnonzero(is_fixed & ((model.geom_contype | model.geom_conaffinity) > 0)))
    if not all(map(len, found)):
        raise GraspCertError("a finger has no geom that collides, so it could hold nothing")
    return found


def _driven_bodies(model: mujoco.MjModel, actuator: int) -> set[int]:
    kind = model.actuator_trntype[actuator]
    target = model.actuator_trnid[actuator, 0]
    if kind in (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT)):
        return {int(model.jnt_bodyid[target])} if model.jnt_type[target] >= SLIDE else set()
    if kind != mujoco.mjtTrn.mjTRN_TENDON:
        return set()
    wraps = range(model.tendon_adr[target], model.tendon_adr[target] + model.tendon_num[target])
    owners = {
        int(mujoco.mjtWrap.mjWRAP_JOINT): model.jnt_bodyid,
        int(mujoco.mjtWrap.mjWRAP_SITE): model.site_bodyid,
    }
    bodies = {
        int(model.body_weldid[owners[model.wrap_type[wrap]][model.wrap_objid[wrap]]])
        for wrap in wraps
        if model.wrap_type[wrap] in owners
    }
    is_spatial = model.wrap_type[wraps[0]] != mujoco.mjtWrap.mjWRAP_JOINT
    return bodies - {common_ancestor(model, list(bodies))} if is_spatial else bodies


def _reach(model: mujoco.MjModel, palm: int, tips: list[int]) -> float:
    """The longest way from the palm to one of these bodies, in m."""
    chains = ([body for body in ancestors(model, tip) if body > palm] for tip in tips)
    return max(float(np.linalg.norm(model.body_pos[chain], axis=1).sum()) for chain in chains)


def _first_moving(model: mujoco.MjModel, palm: int) -> list[int]:
    """The bodies that hinges or slides join to the palm."""
    return [
        body
        for body in range(1, model.nbody)
        if model.body_jntnum[body]
        and model.jnt_type[model.body_jntadr[body]] >= SLIDE
        and model.body_weldid[model.body_parentid[body]] == model.body_weldid[palm]
    ]


def _is_linked(model: mujoco.MjModel, root: int, moved: set[int], tips: list[int]) -> bool:
    """Whether this chain is driven as part of the hand, or tied to another by a constraint."""
    if any(root in ancestors(model, tip) for tip in tips):
        return True
    tied = [body for pair in _ties(model, True) + _ties(model, False) for body in pair]
    return any(root in ancestors(model, body) for body in tied)


def _ties(model: mujoco.MjModel, are_loops: bool) -> list[tuple[int, int]]:
    """Pairs of bodies that a constraint joins into a loop, or whose joints one couples."""
    found = []
    for index in range(model.neq):
        pair = [model.eq_obj1id[index], model.eq_obj2id[index]]
        if are_loops and model.eq_type[index] == mujoco.mjtEq.mjEQ_CONNECT:
            by_sites = model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE
            found.append(tuple(model.site_bodyid[pair] if by_sites else pair))
        elif not are_loops and model.eq_type[index] == mujoco.mjtEq.mjEQ_JOINT and min(pair) >= 0:
            found.append(tuple(model.jnt_bodyid[pair]))
    return found


def _joined(model: mujoco.MjModel, roots: list[int]) -> list[list[int]]:
    """Chains that form a loop, such as a four-bar linkage, make one finger."""
    fingers = [[root] for root in roots]
    for pair in _ties(model, True):
        looped = [finger for finger in fingers if _drives(model, set(pair), finger)]
        if len(looped) == 2:
            looped[0] += looped[1]
            fingers.remove(looped[1])
    return fingers


def _drives(model: mujoco.MjModel, bodies: set[int], finger: list[int]) -> bool:
    return any({*finger} & {*ancestors(model, body)} for body in bodies)
