"""The emulated hand's world, stepped in MuJoCo."""

from grasp_cert.core.contacts import Contacts
from grasp_cert.files.scene import Scene
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.things import NOTHING, thing_named, world_edit

FAR_AWAY = 100.0  # m


class World:
    """A scene's hand, with an object by name. The servos that drive it are someone else's."""

    def __init__(self, scene: Scene, name: str) -> None:
        self.thing = thing_named(name)
        bare = scene.model_copy(update={"servo": "ideal"})
        self.sim = Simulator(bare, world_edit(bare, self.thing))
        self._starts_empty = name == NOTHING
        self.reset()

    def reset(self) -> None:
        self.sim.reset()
        self.is_empty = self._starts_empty

    def take_object(self) -> None:
        self.is_empty = True

    def step(self, duration: float) -> Contacts:
        if self.is_empty:
            sim = self.sim
            joint = sim.data.joint(sim.model.body_jntadr[sim.parts.object_body])
            joint.qpos[:3] = FAR_AWAY
            joint.qvel[:] = 0.0
        return self.sim.step(duration)
