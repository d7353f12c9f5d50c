"""tendon_command and disturbance in; contact_wrenches out, in real time."""

import time

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Vector3, Wrench, WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from grasp_cert.arrays import Floats
from grasp_cert.errors import GraspCertError
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.health import Health, report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import ERROR, OK, CloudPublisher, joint_message, stamp_at
from grasp_cert.ros.node_settings import SimNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_latch import StopLatch
from grasp_cert.scene import load_scene
from grasp_cert.sim.simulator import Simulator

LONGEST_CATCH_UP = 0.03  # s; the gate's forecast cannot allow for a later hand than that
LARGEST_LOAD = 1e4  # N or N m
POSE_PERIOD, WRENCH_PERIOD = 0.01, 0.05  # s


class SimNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("sim_node")
        own = declare(self, SimNodeSettings())
        self._sim = sim = Simulator(load_scene(own.scene))
        self._period = sim.whole_steps(1 / own.rate)
        self._contacts = sim.step(self._period)  # compiles the contact reader
        self._fault = ""
        self._ticks = self._skipped = 0
        self._started: float | None = None
        self._clouds = CloudPublisher(self)
        self._latch = StopLatch(self, lambda _: None)
        self._port = ActuatorPort(
            self, sim.hand.actuator_names, lambda: sim.command, self._command, wake=False
        )
        self._loads = self.feed(WrenchStamped, "disturbance", self._on_disturbance, wake=False)
        self._joints = self.create_publisher(JointState, "joint_states", 10)
        self._poses = self.create_publisher(PoseStamped, "object_pose", 10)
        self._wrenches = [
            self.create_publisher(WrenchStamped, f"fingers/{name}/wrench", 10)
            for name in sim.hand.fingers
        ]
        self._own_clock = (
            self.create_publisher(Clock, "/clock", 1)
            if self.get_parameter("use_sim_time").value
            else None
        )
        self._stamp = Time()
        self.offer("reset", self._reset)
        self.every(self._period, self._catch_up)
        self.every(POSE_PERIOD, self._publish_poses)
        self.every(WRENCH_PERIOD, self._publish_wrenches)
        report_health(self, self._health)

    def _command(self, commands: Floats) -> None:
        if not self._latch.stopped:
            self._sim.command = self._sim.hand.within_travel(commands)

    def _on_disturbance(self, message: WrenchStamped) -> None:
        force, torque = message.wrench.force, message.wrench.torque
        load = np.array([force.x, force.y, force.z, torque.x, torque.y, torque.z])
        if np.abs(load).max() <= LARGEST_LOAD:
            self._sim.disturbance = load
        else:
            self.complain(
                f"disturbance refused: each part must be finite and within {LARGEST_LOAD:g}"
            )

    def _reset(self) -> None:
        self._sim.reset()
        self._port.begin_run()
        self._fault = ""

    def _catch_up(self) -> None:
        """Take the steps that the wall clock has made due. Stamps stay evenly spaced."""
        now = time.monotonic()
        if self._started is None:
            self._started = now - self._period / 2
        due = int((now - self._started) / self._period) + 1
        if (late := due - self._ticks) * self._period > max(LONGEST_CATCH_UP, self._period):
            self._skipped += late - 1
            self._ticks = due - 1
        epoch = 0 if self._own_clock else time.time_ns() - round((now - self._started) * 1e9)
        while self._ticks < due:
            self._stamp = stamp_at(epoch + round(self._ticks * self._period * 1e9))
            self._ticks += 1
            self._port.feed.drain()
            self._loads.drain()
            self._step()

    def _step(self) -> None:
        if self._fault:
            return
        try:
            self._contacts = self._sim.step(self._period)
            self._clouds.publish(self._contacts, self._stamp)
        except GraspCertError as error:
            self._fault = f"{error}; call reset"
            self.get_logger().error(self._fault)

    def _publish_poses(self) -> None:
        if self._own_clock:
            self._own_clock.publish(Clock(clock=self._stamp))
        header = Header(stamp=self._stamp, frame_id="world")
        (x, y, z), (w, i, j, k) = (part.tolist() for part in self._sim.object_pose())
        pose = Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(w=w, x=i, y=j, z=k))
        self._poses.publish(PoseStamped(header=header, pose=pose))
        self._joints.publish(
            joint_message(header, self._sim.joint_names, self._sim.joint_positions())
        )

    def _publish_wrenches(self) -> None:
        header = Header(stamp=self._stamp, frame_id=self._contacts.frame)
        for finger, publisher in enumerate(self._wrenches):
            if publisher.get_subscription_count():
                x, y, z, i, j, k = self._contacts.finger_wrench(finger).tolist()
                wrench = Wrench(force=Vector3(x=x, y=y, z=z), torque=Vector3(x=i, y=j, z=k))
                publisher.publish(WrenchStamped(header=header, wrench=wrench))

    def _health(self) -> Health:
        counts = {"ticks": self._ticks, "dropped": self._skipped}
        return (ERROR, self._fault, counts) if self._fault else (OK, "running", counts)


create = SimNode
