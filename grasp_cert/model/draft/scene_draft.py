"""A scene file for a bare model, with a comment on each guess."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import load_scene
from grasp_cert.model.draft import staging
from grasp_cert.model.draft.anatomy import Anatomy, find_hand, sides
from grasp_cert.model.draft.stroke import Stroke, command_joint, find_stroke, level_wrist
from grasp_cert.model.draft.urdf import is_urdf, mjcf_of
from grasp_cert.model.dry_run import dry_run
from grasp_cert.model.scene_model import compiled, read_spec
from grasp_cert.model.solver import make_sound

SHORTEST_TIMESTEP = 2e-5  # s
USUAL_GRIP = 3.0  # N
GRIP_SHARE = 0.5  # of what a weak hand can press with
PINCH_SHARE = 0.15  # the same for jointed fingers, which also bend sideways as they press
CRUSH = 10.0  # times a usual or lighter grip
LEAST_CRUSH = 8.0  # times a firmer one
WEIGHT_SHARE = 0.15  # of the grip
PULL_SHARE = 0.5  # of what friction holds at the tightest grip


class Draft(NamedTuple):
    files: dict[Path, str]  # the scene file first
    guesses: list[str]


class _Forces(NamedTuple):
    grip: float
    crush: float
    tightest: float
    energy: float  # J


def draft_scene(source: Path, out: Path) -> Draft:
    """Nothing is written; the result has the text of each file."""
    if not is_urdf(source):
        return _draft_from_mjcf(source, out)
    with tempfile.TemporaryDirectory() as folder:
        converted = Path(folder, f"{out.stem}_from_urdf.xml")
        converted.write_text(text := mjcf_of(source), "utf-8")
        draft = _draft_from_mjcf(converted, Path(folder, out.name))
    files = {
        out.with_name(path.name): each for path, each in (draft.files | {converted: text}).items()
    }
    return Draft(
        files, [*draft.guesses, "servos: one on each joint, as strong as its effort limit"]
    )


def _draft_from_mjcf(source: Path, out: Path) -> Draft:
    spec = read_spec(source)
    model = compiled(spec, source)
    if model.opt.timestep < SHORTEST_TIMESTEP:
        raise GraspCertError(
            f"the model's timestep of {model.opt.timestep:g} s is under the limit of "
            f"{SHORTEST_TIMESTEP:g} s"
        )
    hand = find_hand(model)
    base = model.body(model.body_rootid[hand.palm])
    if base.dofnum[0] == 6 and model.jnt_type[base.jntadr[0]] == mujoco.mjtJoint.mjJNT_FREE:
        staging.moor(spec, _name(base, "body"))
        model = compiled(spec, source)
    make_sound(model)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    start = mujoco.MjData(model)
    if model.nkey:
        mujoco.mj_resetDataKeyframe(model, start, 0)
    stroke = find_stroke(model, hand, start)
    if not _own_object(model, hand, stroke) and level_wrist(model, hand, stroke, start):
        stroke = find_stroke(model, hand, start)
    keys: dict[str, Any] = {"model": source, "fingers": _fingers(model, hand, stroke)}
    files = {}
    if own := _own_object(model, hand, stroke):
        keys["object"] = own
        if model.nkey and model.key(0).name:
            keys["keyframe"] = model.key(0).name
        forces = _forces(keys, stroke)
    else:
        staged = out.with_name(f"{out.stem}_with_block.xml")
        keys |= {"object": staging.BLOCK, "keyframe": staging.KEYFRAME}
        has_fixed_jaw = len(hand.fingers) == 1
        with tempfile.TemporaryDirectory() as folder:
            trial = Path(folder, staged.name)
            trial.write_text(
                staging.staged(source, spec, trial, stroke, 0.05, has_fixed_jaw), "utf-8"
            )
            forces = _forces(keys | {"model": trial}, stroke)
            shift = staging.way_out(compiled(read_spec(trial), source), _outward(hand, stroke))
        stroke = stroke._replace(ends=stroke.ends + shift)
        mass = round(WEIGHT_SHARE * forces.grip / 9.81, 4)
        files[staged] = staging.staged(source, spec, staged, stroke, mass, has_fixed_jaw)
        keys["model"] = staged
    guesses = _guesses(model, hand, stroke, keys, forces)
    text = _scene_text(
        model, hand, stroke, keys | {"model": staging.relative(keys["model"], out.parent)}, forces
    )
    return Draft({out: text} | files, guesses)


def _outward(hand: Anatomy, stroke: Stroke) -> Floats:
    """The direction from the palm to the object, across the closing."""
    outward = stroke.ends.mean(axis=0) - stroke.start.xpos[hand.palm]
    closing = (stroke.ends[1] - stroke.ends[0]) / np.linalg.norm(stroke.ends[1] - stroke.ends[0])
    outward -= (outward @ closing) * closing
    return outward / (np.linalg.norm(outward) or 1.0)


def _fingers(model: mujoco.MjModel, hand: Anatomy, stroke: Stroke) -> dict[str, Any]:
    fingers: dict[str, Any] = {}
    for bodies, actuators in zip(hand.fingers, hand.actuators, strict=True):
        names = [_name(model.body(body), "body") for body in bodies]
        words = [re.findall(r"[A-Za-z0-9]+", name) for name in names]
        name = "_".join(word for word in words[0] if all(word in other for other in words))
        if not re.match(r"[A-Za-z]", name) or name in fingers:
            name = f"finger_{len(fingers) + 1}"
        commands = {
            _name(model.actuator(index), "actuator"): _actuator(model, stroke, index)
            for index in actuators
        }
        fingers[name] = {"bodies": names, "actuators": commands}
    return fingers


def _actuator(model: mujoco.MjModel, stroke: Stroke, index: int) -> dict[str, Any]:
    opened, closed = _short(stroke.commands[index])
    entry: dict[str, Any] = {"open": opened, "closed": closed}
    if (joint := command_joint(model, stroke)) is not None:
        address = model.jnt_qposadr[joint]
        opened, closed = np.round([stroke.start.qpos[address], stroke.shut[address]], 4) + 0.0
        entry["joint"] = {"name": model.joint(joint).name, "open": opened, "closed": closed}
    return entry


def _name(part: Any, kind: str) -> str:
    if not part.name:
        raise GraspCertError(
            f"{kind} {part.id} belongs to the hand, so give it a name in the model"
        )
    return part.name


def _own_object(model: mujoco.MjModel, hand: Anatomy, stroke: Stroke) -> str:
    """The name of a free body that lies between the open fingers, if there is one."""
    for body in model.jnt_bodyid[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE]:
        is_loose = body != model.body_rootid[hand.palm]
        distance = np.linalg.norm(stroke.start.xipos[body] - stroke.ends.mean(axis=0))
        if is_loose and distance < stroke.opening / 2:
            return _name(model.body(body), "body")
    return ""


def _forces(keys: dict[str, Any], stroke: Stroke) -> _Forces:
    """Forces to suit the hand's strength, on an object that fits it."""
    scene = load_scene(keys)
    hand, drives = dry_run(scene)
    moves = hand.travel != 0
    left = np.where(drives.by_effort, 1 - drives.neutral, 1 - stroke.flexion)
    strongest = float(np.minimum(drives.stiffness * left, drives.strongest)[moves].min())
    share = PINCH_SHARE if len(hand.actuators) > len(hand.fingers) else GRIP_SHARE
    friction = float(
        (drives.stiffness * drives.trailing[:, 0])[moves].max()
    )  # N that the drive loses
    grip = min(max(USUAL_GRIP, friction), share * strongest)
    crush = max(CRUSH * min(grip, USUAL_GRIP), LEAST_CRUSH * grip)
    tightest = min(crush, strongest)
    springs = np.array([actuator.spring for actuator in hand.actuators]) * hand.travel**2
    at_most = np.minimum(crush / drives.stiffness, 1.0)
    return _Forces(grip, crush, tightest, max(float(springs @ at_most**2), 0.02 * crush))


def _guesses(
    model: mujoco.MjModel, hand: Anatomy, stroke: Stroke, keys: dict[str, Any], forces: _Forces
) -> list[str]:
    actuators = {
        name: each
        for finger in keys["fingers"].values()
        for name, each in finger["actuators"].items()
    }
    still = [name for name, each in actuators.items() if each["open"] == each["closed"]]
    is_added = keys["object"] == staging.BLOCK and keys.get("keyframe") == staging.KEYFRAME
    return [
        f"palm: {model.body(hand.palm).name or 'unnamed'}",
        f"fingers: {', '.join(keys['fingers'])}"
        + (", against the palm" if len(hand.fingers) == 1 else ""),
        f"actuators: {', '.join(actuators)}"
        + (f"; of these, {', '.join(still)} stay put" if still else ""),
        f"opening: {1000 * stroke.opening:.0f} mm",
        "object: a block, added on a stand" if is_added else f"object: {keys['object']}",
        f"grip: {forces.grip:.2g} N, with a crush limit of {forces.crush:.2g} N",
    ]


def _scene_text(
    model: mujoco.MjModel, hand: Anatomy, stroke: Stroke, keys: dict[str, Any], forces: _Forces
) -> str:
    def flow(value: Any) -> str:
        """As JSON, which YAML reads too, without the quotes that plain words can spare."""
        return re.sub(
            r'"(?!(?i:true|false|null)")([A-Za-z_][\w./-]*)"',
            r"\1",
            json.dumps(value, ensure_ascii=False),
        )

    mu = float(model.geom_friction[np.concatenate(sides(model, hand)), 0].min())
    pull = PULL_SHARE * min(mu, 1.0) * forces.tightest * _outward(hand, stroke)
    grip, crush, energy, least, faint, drift = _short(
        (
            forces.grip,
            forces.crush,
            forces.energy,
            forces.grip / 3,
            forces.grip / 60,
            forces.grip / 6,
        ),
        2,
    )
    lines = [
        "# A draft by `grasp-cert init`. Every value is a guess; docs/reference/scene-file.md explains the keys.",
        "version: 1",
        f"model: {flow(keys['model'])}",
        f"object: {flow(keys['object'])}",
    ]
    if "keyframe" in keys:
        lines.append(f"keyframe: {flow(keys['keyframe'])}  # to start from")
    if keys.get("keyframe") == staging.KEYFRAME:
        lines.append(
            f"stand: {{body: {staging.STAND}, withdraw: [0, 0, -0.3], delay: 1.5}}  # it drops away once the hand grips"
        )
    if hand.palm and model.body(hand.palm).name:
        lines.append(
            f"palm: {flow(model.body(hand.palm).name)}  # joints above it belong to the arm"
        )
    lines.append("fingers:  # an actuator whose open equals its closed stays put")
    for name, finger in keys["fingers"].items():
        lines += [
            f"  {flow(name)}:",
            f"    bodies: {flow(finger['bodies'])}",
            f"    actuators: {flow(finger['actuators'])}",
        ]
    if command_joint(model, stroke) is None:
        lines.append(
            f"opening: {{open: {stroke.opening:.3g}, closed: 0}}  # m, as the gripper action counts it"
        )
    else:
        lines.append("# The gripper action and the position bridge use the units of `joint`.")
    lines += [
        "certificate:",
        f"  crush_force: {crush:g}  # N on any finger; set this for your object",
        f"  energy_budget: {energy:g}  # J",
        f"  mu: {mu:g}  # for sensors that give none",
        f"  min_force: {faint:g}  # N; a lighter contact gives no support",
        f"  max_drift: {drift:g}  # N that an open hand's sensor may be off by",
        "gate:",
        f"  grip_force: {max(grip, 0.1):g}  # N on the finger that presses hardest",
        f"  least_force: {max(least, 0.01):g}  # N",
        f"pull: {flow((np.round(pull, 1) + 0.0).tolist())}  # N; the demo's load, away from the palm",
    ]
    return "\n".join(lines) + "\n"


def _short(values: tuple[float, ...], digits: int = 4) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values]
