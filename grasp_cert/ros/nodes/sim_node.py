"""tendon_command and disturbance in; contact_wrenches out, in real time."""

import numpy as np
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import Contacts
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.messages import CloudPublisher, updated_commands, wrench_message
from grasp_cert.ros.node_settings import SimNodeSettings
from grasp_cert.ros.nodes.physics_node import PhysicsNode
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_latch import StopLatch
from grasp_cert.sim.simulator import Simulator

WRENCH_PERIOD = 0.05  # s


class SimNode(PhysicsNode):
    def __init__(self) -> None:
        super().__init__("sim_node")
        own = declare(self, SimNodeSettings())
        sim = Simulator(load_scene(own.scene))
        self.simulate(sim, own.rate)
        self._contacts = Contacts.from_arrays([], [], [])
        self._clouds = CloudPublisher(self)
        self._port: ActuatorPort | None = None
        if own.twin:
            self._inputs = self.feed(JointState, "tendon_state", self._mirror, wake=False)
        else:
            self._latch = StopLatch(self, lambda _: None)
            self._port = ActuatorPort(
                self, sim.hand.actuator_names, lambda: sim.command, self._command, wake=False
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
        self._clouds.publish(self._contacts, self.stamp)

    def reset(self) -> None:
        super().reset()
        if self._port:
            self._port.begin_run()

    def _command(self, commands: Floats) -> None:
        if not self._latch.stopped:
            self.sim.command = self.sim.hand.within_travel(commands)

    def _mirror(self, message: JointState) -> None:
        """Follow the real servos. Each time they open, the declared object goes back on its stand."""
        hand = self.sim.hand
        commands = updated_commands(message, hand.actuator_names, self.sim.command)
        if np.array_equal(commands, hand.open) and not np.array_equal(self.sim.command, hand.open):
            self.reset()
        self.sim.command = commands

    def _publish_wrenches(self) -> None:
        header = Header(stamp=self.stamp, frame_id=self._contacts.frame)
        for finger, publisher in enumerate(self._wrenches):
            if publisher.get_subscription_count():
                publisher.publish(wrench_message(header, self._contacts.finger_wrench(finger)))


create = SimNode
