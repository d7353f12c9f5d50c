"""A board and a hand for the bridge to talk to, behind a pty."""

from pathlib import Path

from std_srvs.srv import Trigger

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health, Level
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.hardware.drivers.emulator import Cable
from grasp_cert.ros.node_settings import BridgeNodeSettings, EmulatedObject
from grasp_cert.ros.nodes.physics_node import PhysicsNode
from grasp_cert.ros.parameters import declare
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.world import World

RATE = 200.0  # Hz
PACE_PERIOD = 1.0  # s between looks at whether it keeps up


class EmulatorNode(PhysicsNode):
    def __init__(self) -> None:
        super().__init__("emulator_node")
        own = declare(self, BridgeNodeSettings())
        if not own.port:
            raise GraspCertError(
                "set the parameter `port` to the path at which to create the board's port"
            )
        config = load_config(locate(own.config, emulate=True))
        world = World(config.load_scene(), declare(self, EmulatedObject()).object)
        self._hand = EmulatedHand(config, world)
        self.simulate(self._hand.sim, RATE)
        self._is_resetting = False
        self._release = self.create_client(Trigger, "release")
        self._path = Path(own.port)
        self._cable: Cable | None = Cable(self._path)
        self.offer("emulator/reset_board", self._hand.board.reset)
        self.offer("emulator/unplug", self.finish)
        self.offer("emulator/plug", self._plug)
        self.offer("emulator/take_object", world.take_object)
        self._skipped = 0  # ticks, at the last look
        self._lateness = ""
        self.every(PACE_PERIOD, self._note_lateness)

    def _note_lateness(self) -> None:
        """The other nodes keep to the wall clock, so skipped time makes their commands leap."""
        lost = (self._pace.skipped - self._skipped) * self.period
        self._skipped = self._pace.skipped
        self._lateness = ""
        if lost and not self._hand.is_open:
            self._lateness = (
                f"the emulator fell {1000 * lost:.0f} ms behind real time, so its servos got "
                "commands in leaps and may have felt a false touch; free some CPU, or use --no-view"
            )
            self.get_logger().warning(self._lateness, throttle_duration_sec=10.0)

    def reset(self) -> None:
        """The gate is asked to open the hand, and the object is put back once it has."""
        self._is_resetting = True
        self.sim.disturbance[:] = 0.0
        if not self._hand.is_open:
            self._release.call_async(Trigger.Request())
        self._finish_reset()

    def _finish_reset(self) -> None:
        if self._is_resetting and (self._hand.is_open or self._fault):
            self._is_resetting = False
            super().reset()
            self._hand.world.reset()

    def health(self) -> Health:
        health = super().health()
        if self._lateness and not self._fault:
            health = health._replace(level=Level.WARN, message=self._lateness)
        return health._replace(values={**health.values, "pulsed": self._hand.pulsed})

    def advance(self) -> None:
        if self._cable:
            self._cable.carry(self._hand.board)
        self._hand.step(self.period)
        self._finish_reset()

    def finish(self) -> None:
        if self._cable:
            self._cable.unplug()
            self._hand.board.reset()  # it was powered through the cable
        self._cable = None

    def _plug(self) -> None:
        self._cable = self._cable or Cable(self._path)


create = EmulatorNode
