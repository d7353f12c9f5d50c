"""tendon_command and disturbance in; contact_wrenches out, in real time."""

from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState, PointCloud2

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import Contacts
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.node_settings import SimNodeSettings
from grasp_cert.ros.nodes.physics_node import PhysicsNode
from grasp_cert.ros.parameters import declare
from grasp_cert.sim.simulator import Simulator
from grasp_cert.wire.cdr import Header
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.decode import named_positions
from grasp_cert.wire.to_bytes import wrench_bytes

WRENCH_PERIOD = 0.05  # s


class SimNode(PhysicsNode):
    def __init__(self) -> None:
        super().__init__("sim_node")
        own = declare(self, SimNodeSettings())
        sim = Simulator(load_scene(own.scene))
        self.simulate(sim, own.rate)
        self._contacts = Contacts.from_arrays([], [], [])
        self._clouds = self.create_publisher(PointCloud2, "contact_wrenches", 10)
        self._port: ActuatorPort | None = None
        if own.twin:
            self._inputs = self.feed(JointState, "tendon_state", self._mirror, wake=False)
        else:
            self._port = ActuatorPort(
                self, sim.hand, lambda: sim.command, self._command, wake=False, is_direct=True
            )
            self._inputs = self._port.feed
        self._wrenches = [
            self.create_publisher(WrenchStamped, f"fingers/{name}/wrench", 10)
            for name in sim.hand.fingers
        ]
        self.every(WRENCH_PERIOD, self._publish_wrenches)

    def advance(self) -> None:
        self._inputs.drain()
        self._contacts = self.sim.step(self.period)
        self._clouds.publish(cloud_bytes(self.stamp, self._contacts))

    def reset(self) -> None:
        super().reset()
        if self._port:
            self._port.link.begin_run()

    def _command(self, commands: Floats) -> None:
        if not self.latch.stopped:
            self.sim.command = self.sim.hand.within_travel(commands)

    def _mirror(self, message: JointState) -> None:
        self.sim.mirror(self.sim.hand.updated(self.sim.command, named_positions(message)))

    def _publish_wrenches(self) -> None:
        header = Header(stamp=self.stamp, frame_id=self._contacts.frame)
        for finger, publisher in enumerate(self._wrenches):
            if publisher.get_subscription_count():
                publisher.publish(wrench_bytes(header, self._contacts.finger_wrench(finger)))


create = SimNode
