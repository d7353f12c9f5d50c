"""The simulator, the certificate and the gate, stepped together in one process."""

from collections import deque
from collections.abc import Callable

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.certificate.contacts import Contacts
from grasp_cert.certificate.result import Certificate
from grasp_cert.control.gate import Gate
from grasp_cert.errors import GraspCertError
from grasp_cert.scene import Scene
from grasp_cert.sim.simulator import Simulator

TICK = 0.002  # s
LONGEST_GRASP = 10.0  # s


class Lockstep:
    """The ROS graph's own objects without ROS: repeatable, and faster than real time."""

    def __init__(self, scene: Scene, delay: float = 0.0) -> None:
        self.sim = Simulator(scene)
        self.certifier = Certifier(scene.certificate_settings())
        self.gate = Gate(scene.hand(), scene.gate_settings())
        self.time = 0.0
        self._in_transit: deque[Contacts] = deque(maxlen=1 + round(delay / TICK))
        self.tick()

    def tick(self) -> Certificate:
        """One cloud of contacts, its certificate, and the command that follows."""
        self.time += TICK
        self.contacts = self.sim.step(TICK)
        self._in_transit.append(self.contacts)
        self.certificate = self.certifier.update(self._in_transit[0], self.time)
        self.gate.observe(self.certificate, self.time)
        self.sim.command = self.gate.step(self.time)
        return self.certificate

    def reset(self) -> None:
        self.sim.reset()
        self.gate.start_from(self.sim.command)

    def run(self, duration: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Tick for `duration` seconds. True if `until` ended it early."""
        for _ in range(round(duration / TICK)):
            self.tick()
            if until():
                return True
        return False

    def grasp(self, settle: float = 0.3) -> None:
        """Close, wait for the stand to withdraw, and let the grasp settle."""
        self.gate.grasp()
        if not self.run(LONGEST_GRASP, lambda: self.sim.stand_clear and not self.gate.busy):
            raise GraspCertError(f"the hand did not take hold: {self.gate.state.reason}")
        self.run(settle)
