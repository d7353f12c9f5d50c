"""The gate that a scene describes."""

from grasp_cert.control.gate import Gate
from grasp_cert.files.scene import Scene


def with_stiffness(scene: Scene) -> Scene:
    """The scene itself if it gives every actuator's stiffness; otherwise after a rehearsal."""
    if all(actuator.stiffness for actuator in scene.hand().actuators):
        return scene
    from grasp_cert.model.rehearsal import rehearsed  # MuJoCo, which a complete scene spares

    return rehearsed(scene)


def gate_for(scene: Scene) -> Gate:
    scene = with_stiffness(scene)
    return Gate(scene.hand(), scene.gate_settings())
