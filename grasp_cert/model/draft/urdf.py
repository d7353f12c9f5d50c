"""A URDF as an MJCF that can grasp: with its meshes found, its mimic joints tied, and servos."""

import os
from pathlib import Path
from xml.etree import ElementTree

import mujoco

from grasp_cert.core.errors import GraspCertError
from grasp_cert.model.scene_model import compiled

COMPILER = {
    "fusestatic": "false",  # the palm and the pads keep their names
    "strippath": "false",
    "discardvisual": "true",
    "balanceinertia": "true",
    "boundmass": "0.001",
    "boundinertia": "1e-7",
}
MESH_KINDS = (".stl", ".obj", ".msh")
USUAL_EFFORT = {True: 50.0, False: 5.0}  # N for a slide and N m for a hinge, where none is given
SATURATED_AT = {True: 0.01, False: 0.2}  # m or rad of error, at which a servo uses all its effort
RESPONSE = 0.01  # s; the time constant of each servo


def is_urdf(path: Path) -> bool:
    return path.suffix.lower() in (".urdf", ".xacro")


def mjcf_of(path: Path) -> str:
    """Each joint that mimics none gets a position servo with its effort limit."""
    robot = _robot(path)
    try:
        spec = mujoco.MjSpec.from_string(ElementTree.tostring(robot, encoding="unicode"))
    except ValueError as error:
        raise GraspCertError(f"cannot load {path}: {error}") from None
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for tie in list(spec.equalities):  # newer MuJoCo makes some of its own
        spec.delete(tie)
    for body in spec.bodies[1:]:
        body.gravcomp = 1.0
    for geom in spec.geoms:  # a URDF's links often overlap, so they touch only other things
        geom.conaffinity = 0
    described = {each.get("name"): each for each in robot.findall("joint")}
    for joint in spec.joints:
        if joint.name in described and described[joint.name].get("type") != "floating":
            _drive(spec, joint, described[joint.name])
    compiled(spec, path)
    return spec.to_xml()


def _robot(path: Path) -> ElementTree.Element:
    try:
        robot = ElementTree.parse(path).getroot()
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise GraspCertError(f"cannot load {path}: {error}") from None
    if any("xacro" in each.tag for each in robot.iter()):
        raise GraspCertError(f"{path} has xacro macros; expand them with `xacro` first")
    for link in robot.findall("link"):
        for visual in link.findall("visual"):
            link.remove(visual)
        for mesh in link.iter("mesh"):
            mesh.set("filename", str(_mesh_file(mesh.get("filename", ""), path.resolve())))
    for own in robot.findall("mujoco"):
        robot.remove(own)
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", COMPILER)
    return robot


def _mesh_file(name: str, urdf: Path) -> Path:
    """A package is looked for around the URDF, and then in the sourced ROS workspaces."""
    places = [urdf.parent / name.removeprefix("file://")]
    if name.startswith("package://"):
        whole = name.removeprefix("package://")
        prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
        places = [folder / whole for folder in urdf.parents]
        places += [Path(prefix, "share", whole) for prefix in prefixes]
        places += [folder / whole.partition("/")[2] for folder in urdf.parents]  # a renamed package
    found = next((place for place in places if place.is_file()), None)
    if not found:
        raise GraspCertError(f"cannot find the mesh {name}; source the workspace that has it")
    if found.suffix.lower() not in MESH_KINDS:
        raise GraspCertError(f"MuJoCo cannot read the collision mesh {name}; convert it to STL")
    return found


def _drive(spec: mujoco.MjSpec, joint: mujoco.MjsJoint, described: ElementTree.Element) -> None:
    is_slide = joint.type == mujoco.mjtJoint.mjJNT_SLIDE
    effort = _number(described.find("limit"), "effort", 0.0) or USUAL_EFFORT[is_slide]
    stiffness = effort / SATURATED_AT[is_slide]
    joint.armature = stiffness * RESPONSE**2  # a motor's inertia, without which a light link rings
    if (mimic := described.find("mimic")) is not None:
        tie = spec.add_equality(
            type=mujoco.mjtEq.mjEQ_JOINT, name1=joint.name, name2=mimic.get("joint", "")
        )
        tie.data[:5] = _number(mimic, "offset", 0.0), _number(mimic, "multiplier", 1.0), 0, 0, 0
        tie.solref[0], tie.solimp[:2] = 0.004, (0.99, 0.999)
        joint.armature /= 10
        return
    servo = spec.add_actuator(name=joint.name, target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    servo.set_to_position(kp=stiffness, kv=2 * stiffness * RESPONSE)
    servo.forcerange = -effort, effort


def _number(element: ElementTree.Element | None, key: str, usual: float) -> float:
    text = None if element is None else element.get(key)
    try:
        return usual if text is None else float(text)
    except ValueError:
        raise GraspCertError(f"the URDF's {key}={text!r} is not a number") from None
