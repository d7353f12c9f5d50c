"""What the sim and the emulator share: a scene stepped in real time, and its topics for people."""

import time

from geometry_msgs.msg import PoseStamped, WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState

from grasp_cert.core.contacts import OBJECT_FRAME
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health, Level
from grasp_cert.ros.health import report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.optional import TFMessage
from grasp_cert.ros.stop_topic import join_stop
from grasp_cert.sim.pace import Pace
from grasp_cert.sim.simulator import Simulator
from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.decode import wrench_values
from grasp_cert.wire.encode import header_message, transform_message
from grasp_cert.wire.to_bytes import joint_bytes, pose_bytes, wrench_bytes

POSE_PERIOD = 0.01  # s
SHAPE_PERIOD = 0.05  # s
LOAD_PERIOD = 0.1  # s
STAND_PERIOD = 0.1  # s


class PhysicsNode(LoopNode):
    """A subclass calls `simulate`, and says in `advance` what one period does."""

    def simulate(self, sim: Simulator, rate: float) -> None:
        self.sim = sim
        self.period = sim.whole_steps(1 / rate)
        self.stamp = stamp_at(0)
        sim.step(self.period)  # compiles the contact reader
        self._fault = ""
        self._pace = Pace(self.period)
        self._loads = self.feed(WrenchStamped, "disturbance", self._on_disturbance, wake=False)
        self._joints = self.create_publisher(JointState, "joint_states", 10)
        self._poses = self.create_publisher(PoseStamped, "object_pose", 10)
        self._shapes = self.create_publisher(JointState, "object_joints", 1)
        self._stands = self.create_publisher(PoseStamped, "stand_pose", 1)
        self._frames = self.create_publisher(TFMessage, "tf", 10) if TFMessage else None
        for correction in sim.parts.corrections:
            self.get_logger().warning(f"in the model, {correction}")
        self._own_clock = (
            self.create_publisher(Clock, "/clock", 1)
            if self.get_parameter("use_sim_time").value
            else None
        )
        self.latch = join_stop(self, self._halt_the_arm)
        self._loads_in_force = self.create_publisher(WrenchStamped, "disturbance_state", 1)
        self.offer("reset", self._reset_unless_stopped)
        self.every(LOAD_PERIOD, self._publish_load)
        self.every(self.period, self._catch_up)
        self.every(POSE_PERIOD, self._publish_poses)
        if sim.parts.stand is not None:
            self.every(STAND_PERIOD, self._publish_stand)
        if len(sim.parts.object_joints()):
            self.every(SHAPE_PERIOD, self._publish_shape)
        report_health(self, self.health)

    def advance(self) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        self.sim.reset()
        self._fault = ""

    def _halt_the_arm(self, stopped: bool) -> None:
        if self.sim.carry:
            self.sim.carry.is_stopped = stopped

    def _reset_unless_stopped(self) -> None:
        if self.latch.stopped:
            raise GraspCertError("the hand is stopped; call resume first")
        self.reset()

    def _publish_load(self) -> None:
        header = Header(stamp=self.stamp, frame_id="world")
        self._loads_in_force.publish(wrench_bytes(header, self.sim.disturbance))

    def _on_disturbance(self, message: WrenchStamped) -> None:
        self.sim.disturb(wrench_values(message))

    def _catch_up(self) -> None:
        """Take the steps that the wall clock has made due. Stamps stay evenly spaced."""
        now = time.monotonic()
        ticks = self._pace.due(now)
        epoch = 0 if self._own_clock else time.time_ns() - round((now - self._pace.started) * 1e9)
        self._loads.drain()
        for tick in ticks:
            self.stamp = stamp_at(epoch + round(tick * self.period * 1e9))
            try:
                if not self._fault:
                    self.advance()
            except GraspCertError as error:
                self._fault = f"{error}; call reset"
                self.get_logger().error(self._fault)

    def _publish_poses(self) -> None:
        header = Header(stamp=self.stamp, frame_id="world")
        if self._own_clock:
            self._own_clock.publish(Clock(clock=header_message(header).stamp))
        pose = self.sim.object_pose()
        self._poses.publish(pose_bytes(header, *pose))
        if self._frames and self._frames.get_subscription_count():
            frame = transform_message(header, OBJECT_FRAME, *pose)
            self._frames.publish(TFMessage(transforms=[frame]))
        self._joints.publish(joint_bytes(header, self.sim.joint_names, self.sim.joint_positions()))

    def _publish_shape(self) -> None:
        """For the view. It is kept off `joint_states`, which the controller reads."""
        parts = self.sim.parts
        joints = parts.object_joints()
        positions = self.sim.data.qpos[parts.model.jnt_qposadr[joints]]
        header = Header(stamp=self.stamp)
        self._shapes.publish(joint_bytes(header, parts.joint_names(joints), positions))

    def _publish_stand(self) -> None:
        data = self.sim.data
        stand = self.sim.parts.stand
        self._stands.publish(
            pose_bytes(
                Header(stamp=self.stamp, frame_id="world"),
                data.mocap_pos[stand],
                data.mocap_quat[stand],
            )
        )

    def health(self) -> Health:
        counts = {"handled": self._pace.taken, "dropped": self._pace.skipped}
        if self._fault:
            return Health(Level.ERROR, self._fault, counts)
        return Health(Level.OK, "running", counts)
