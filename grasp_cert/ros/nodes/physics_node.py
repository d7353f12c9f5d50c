"""What the sim and the emulator share: a scene stepped in real time, and its topics for people."""

import time

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from grasp_cert.core.errors import GraspCertError
from grasp_cert.ros.health import Health, report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import ERROR, OK, joint_message, pose_message, stamp_at, wrench_values
from grasp_cert.sim.simulator import Simulator

LONGEST_CATCH_UP = 0.03  # s; the gate's forecast cannot allow for a later hand than that
LARGEST_LOAD = 1e4  # N or N m
POSE_PERIOD, STAND_PERIOD = 0.01, 0.1  # s


class PhysicsNode(LoopNode):
    """A subclass calls `simulate`, and says in `advance` what one period does."""

    def simulate(self, sim: Simulator, rate: float) -> None:
        self.sim = sim
        self.period = sim.whole_steps(1 / rate)
        self.stamp = Time()
        sim.step(self.period)  # compiles the contact reader
        self._fault = ""
        self._ticks = self._skipped = 0
        self._started: float | None = None
        self._loads = self.feed(WrenchStamped, "disturbance", self._on_disturbance, wake=False)
        self._joints = self.create_publisher(JointState, "joint_states", 10)
        self._poses = self.create_publisher(PoseStamped, "object_pose", 10)
        self._stands = self.create_publisher(PoseStamped, "stand_pose", 1)
        for correction in sim.parts.corrections:
            self.get_logger().warning(f"in the model, {correction}")
        self._own_clock = (
            self.create_publisher(Clock, "/clock", 1)
            if self.get_parameter("use_sim_time").value
            else None
        )
        self.offer("reset", self.reset)
        self.every(self.period, self._catch_up)
        self.every(POSE_PERIOD, self._publish_poses)
        if sim.parts.stand is not None:
            self.every(STAND_PERIOD, self._publish_stand)
        report_health(self, self._health)

    def advance(self) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        self.sim.reset()
        self._fault = ""

    def _on_disturbance(self, message: WrenchStamped) -> None:
        load = np.array(wrench_values(message))
        if np.abs(load).max() <= LARGEST_LOAD:
            self.sim.disturbance = load
        else:
            raise GraspCertError(f"each part must be finite and within {LARGEST_LOAD:g}")

    def _catch_up(self) -> None:
        """Take the steps that the wall clock has made due. Stamps stay evenly spaced."""
        now = time.monotonic()
        if self._started is None:
            self._started = now - self.period / 2
        due = int((now - self._started) / self.period) + 1
        if (late := due - self._ticks) * self.period > max(LONGEST_CATCH_UP, self.period):
            self._skipped += late - 1
            self._ticks = due - 1
        epoch = 0 if self._own_clock else time.time_ns() - round((now - self._started) * 1e9)
        self._loads.drain()
        while self._ticks < due:
            self.stamp = stamp_at(epoch + round(self._ticks * self.period * 1e9))
            self._ticks += 1
            try:
                if not self._fault:
                    self.advance()
            except GraspCertError as error:
                self._fault = f"{error}; call reset"
                self.get_logger().error(self._fault)

    def _publish_poses(self) -> None:
        if self._own_clock:
            self._own_clock.publish(Clock(clock=self.stamp))
        header = Header(stamp=self.stamp, frame_id="world")
        self._poses.publish(pose_message(header, *self.sim.object_pose()))
        self._joints.publish(
            joint_message(header, self.sim.joint_names, self.sim.joint_positions())
        )

    def _publish_stand(self) -> None:
        data, stand = self.sim.data, self.sim.parts.stand
        self._stands.publish(
            pose_message(
                Header(stamp=self.stamp, frame_id="world"),
                data.mocap_pos[stand],
                data.mocap_quat[stand],
            )
        )

    def _health(self) -> Health:
        counts = {"handled": self._ticks - self._skipped, "dropped": self._skipped}
        return (ERROR, self._fault, counts) if self._fault else (OK, "running", counts)
