"""The simulator, the certificate and the gate, stepped together in one process."""

from collections import deque
from collections.abc import Callable

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.control.gate import Gate
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.model.hand_model import HandModel
from grasp_cert.model.hand_state import HandState
from grasp_cert.model.rehearsal import fitted
from grasp_cert.sim.simulator import Simulator

TICK = 0.002  # s
TICKS_PER_JOINT_STATE = 5  # as on `joint_states`
LONGEST_GRASP = 10.0  # s


class Sensors:
    """What the certificate is told. These are perfect; a subclass can spoil them."""

    has_joints = True

    def contacts(self, true: Contacts) -> Contacts:
        return true

    def angles(self, true: Floats) -> Floats:
        return true


class Lockstep:
    """The ROS graph's own objects without ROS: repeatable, and faster than real time."""

    def __init__(
        self, scene: Scene | Simulator, delay: float = 0.0, sensors: Sensors | None = None
    ) -> None:
        """Start on a scene, or take over a simulator where it stands."""
        self.sim = sim = scene if isinstance(scene, Simulator) else Simulator(fitted(scene))
        self.sensors = sensors or Sensors()
        self.certifier = Certifier(sim.scene.certificate_settings())
        self.gate = Gate(sim.hand, sim.scene.gate_settings())
        self.gate.start_from(sim.command)
        self.restate: Callable[[Certificate], Certificate] = lambda certificate: certificate
        self._ticks = 0
        self._hand_model = HandModel(sim.parts, sim.hand)
        self._hand: HandState | None = None
        self._in_transit: deque[tuple[Contacts, HandState | None]] = deque(
            maxlen=1 + round(delay / TICK)
        )
        self.tick()

    @property
    def time(self) -> float:
        return self._ticks * TICK

    def tick(self) -> Certificate:
        """One cloud of contacts, its certificate, and the command that follows."""
        sim = self.sim
        self.contacts = sim.step(TICK)
        if self.sensors.has_joints and self._ticks % TICKS_PER_JOINT_STATE == 0:
            angles = self.sensors.angles(sim.joint_positions())
            self._hand = self._hand_model.state(
                angles, sim.command, self.gate.state.repositioning, sim.cloud_pose()
            )
        self._ticks += 1
        self._in_transit.append((self.sensors.contacts(self.contacts), self._hand))
        self.sensed, hand = self._in_transit[0]
        self.certificate = self.certifier.update(self.sensed, self.time, hand)
        self.gate.observe(self.restate(self.certificate), self.time)
        sim.command = self.gate.step(self.time)
        return self.certificate

    def reset(self) -> None:
        self.sim.reset()
        self.gate.start_from(self.sim.command)

    def run(self, duration: float, until: Callable[[], object] = lambda: False) -> bool:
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
