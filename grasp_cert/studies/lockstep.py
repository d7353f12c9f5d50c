"""The simulator and the controller, stepped together in one process."""

from collections import deque
from collections.abc import Callable

from grasp_cert.control.controller import Controller
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Outcome
from grasp_cert.core.observation import Observation
from grasp_cert.files.scene import Scene
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.simulator import Simulator

LONGEST_GRASP = 10.0  # s


class Lockstep:
    """A closed loop that is repeatable, and faster than real time.

    The controller knows only the scene and what the sensors tell it, `delay` seconds late.
    """

    def __init__(
        self,
        scene: Scene | Simulator,
        delay: float = 0.0,
        sensors: Sensors | None = None,
        controller: Controller | None = None,
        started: float = 0.0,
    ) -> None:
        """Start on a scene, or take over a simulator where it stands. The clock begins at `started`."""
        self.sim = scene if isinstance(scene, Simulator) else Simulator(scene)
        self.sensors = sensors or Sensors()
        self.controller = controller or Controller(self.sim.scene)
        self._started = started
        self._ticks = 0
        self._in_transit: deque[Observation | None] = deque([None] * round(delay / TICK))
        self.sensed: Observation | None = None  # what reached the controller in the last tick
        while not self.sensed:
            self.tick()

    @property
    def time(self) -> float:
        return self._started + self._ticks * TICK

    @property
    def certificate(self) -> Certificate:
        return self.controller.certificate

    def tick(self) -> Certificate:
        """One step of the physics, and the controller's answer to whatever has reached it."""
        sim = self.sim
        self.contacts = sim.step(TICK)  # the true ones
        self._ticks += 1
        self._in_transit.append(self.sensors.observe(sim, self.contacts, self.time))
        self.sensed = self._in_transit.popleft()
        if self.sensed:
            sim.command = sim.hand.updated(sim.command, self.controller.step(self.sensed))
        return self.certificate

    def run(self, duration: float, until: Callable[[], object] = lambda: False) -> bool:
        """Tick for `duration` seconds. True if `until` ended it early."""
        for _ in range(round(duration / TICK)):
            self.tick()
            if until():
                return True
        return False

    def is_done(self) -> bool:
        """Whether the last request has ended."""
        return self.controller.state.outcome is not Outcome.PENDING

    def grasp(self, settle: float = 0.3) -> None:
        """Close, wait for the stand to withdraw, and let the grasp settle."""
        self.controller.grasp()
        if not self.run(LONGEST_GRASP, lambda: self.sim.stand_clear and self.is_done()):
            raise GraspCertError(f"the hand did not take hold: {self.controller.state.reason}")
        self.run(settle)
