"""Stand-ins for four grippers' ROS drivers, on two pads that squeeze a block.

Interfaces, rates and resolutions are those of each driver's source, and forces those of the data sheets.
"""

import threading
import time

import numpy as np
import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import Float64MultiArray

from grasp_cert import Contacts
from grasp_cert.wire.cdr import stamp_at
from grasp_cert.wire.cloud import cloud_bytes

PERIOD = 0.01  # s
BLOCK = 0.03  # m wide
MU = 0.55
NORMALS = np.array([[1.0, 0, 0], [-1.0, 0, 0]])


class Gripper:
    """Its width moves to `target` at `speed`, and the block stops it with `pressing()` newtons."""

    fingers = (0, 1)

    def __init__(self, graph):
        self.node = rclpy.create_node(
            "driver", namespace=graph.namespace, context=graph.node.context
        )
        self.width = self.target = self.stroke
        self.grip = self.peak = self.weight = 0.0
        self.has_slipped = False
        self._states = self.node.create_publisher(JointState, "joint_states", 10)
        self._clouds = self.node.create_publisher(PointCloud2, "contact_wrenches", 10)
        self._stepped_at = time.monotonic()
        self.offer()
        self._executor = MultiThreadedExecutor(3, context=graph.node.context)
        self._executor.add_node(self.node)
        self._is_running = True
        self._threads = [
            threading.Thread(target=self._spin, daemon=True),
            # Not timers, because a threaded executor can pass one over for a second.
            threading.Thread(target=self._repeat, args=(self._step, PERIOD), daemon=True),
            threading.Thread(target=self._repeat, args=(self.report, 1 / self.rate), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _repeat(self, action, period):
        while self._is_running:
            action()
            time.sleep(period - time.monotonic() % period)

    def _spin(self):
        while self._is_running:
            self._executor.spin_once(timeout_sec=0.05)

    def close(self):
        self._is_running = False
        for thread in self._threads:
            thread.join()
        self._executor.shutdown()
        self.node.destroy_node()

    def _step(self):
        now = time.monotonic()
        most, self._stepped_at = self.speed * (now - self._stepped_at), now
        self.width = max(self.width + np.clip(self.target - self.width, -most, most), BLOCK)
        wanted = self.pressing() if self.target < self.width == BLOCK else 0.0
        self.grip += 0.3 * (wanted - self.grip) if wanted else -self.grip
        self.peak = max(self.peak, self.grip)
        self.has_slipped |= self.weight > 2 * MU * self.grip
        pads = slice(2 if self.grip else 0)
        forces = self.grip * NORMALS + [0, 0, self.weight / 2]
        contacts = Contacts.from_arrays(
            -BLOCK / 2 * NORMALS[pads],
            NORMALS[pads],
            forces[pads],
            frame="palm",
            finger=self.fingers[pads],
            mu_torsion=0.004,
        )
        self._clouds.publish(cloud_bytes(stamp_at(time.time_ns()), contacts))

    def position(self):
        steps = round(self.steps * self.width / self.stroke)
        return self.closed + (self.opened - self.closed) * steps / self.steps

    def aim_at(self, position):
        steps = round(self.steps * (position - self.closed) / (self.opened - self.closed))
        self.target = self.stroke * steps / self.steps

    def report(self):
        self._states.publish(JointState(name=[self.joint], position=[self.position()]))


class ActionGripper(Gripper):
    delay, stall_time = 0.1, 0.3  # s before it moves, and before a blocked goal ends
    force, heeds_cancel = 0.0, True
    is_busy = has_been_asked = False

    def offer(self):
        from control_msgs.action import GripperCommand

        self._result = GripperCommand.Result
        self.goals = []
        self._server = ActionServer(
            self.node,
            GripperCommand,
            self.action,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def pressing(self):
        return self.force

    def _execute(self, handle):
        command = handle.request.command
        self.goals.append((command.position, command.max_effort))
        self.is_busy = self.has_been_asked = True
        time.sleep(self.delay)
        self.force = float(np.clip(command.max_effort, *self.forces))
        self.aim_at(command.position)
        while self.width > max(self.target, BLOCK) or self.width < self.target:
            if (handle.is_cancel_requested and self.heeds_cancel) or not self._is_running:
                self.target, self.is_busy = self.width, False
                handle.canceled() if handle.is_cancel_requested else handle.abort()
                return self._result()
            time.sleep(PERIOD)
        is_blocked = self.target < self.width
        time.sleep(self.stall_time * is_blocked)
        self.is_busy = False
        handle.abort() if is_blocked and self.aborts_if_blocked else handle.succeed()
        return self._result()


class Franka(ActionGripper):
    """franka_ros2's gripper_action_server.cpp: a grasp that ends far from its width is aborted."""

    action, joint = "franka_gripper/gripper_action", "fr3_finger_joint1"
    opened, closed, stroke, steps = 0.04, 0.0, 0.08, 800
    rate, speed, forces, aborts_if_blocked = 15, 0.1, (30, 70), True


class XArm(ActionGripper):
    """xarm_ros2's xarm_driver.cpp: effort and cancel are ignored, and the state is silent between goals."""

    action, joint = "xarm_gripper/gripper_action", "drive_joint"
    opened, closed, stroke, steps = 0.0, 0.85, 0.085, 850
    rate, speed, forces, aborts_if_blocked = 10, 0.06, (30, 30), False
    heeds_cancel = False

    def report(self):
        if self.is_busy or not self.has_been_asked:
            super().report()


class Robotiq(ActionGripper):
    """ros2_robotiq_gripper's hardware_interface.cpp: 227 steps, and a force that is set at the start."""

    action, joint = "robotiq_gripper_controller/gripper_cmd", "robotiq_85_left_knuckle_joint"
    opened, closed, stroke, steps = 0.0, 0.7929, 0.085, 227
    rate, speed, forces, aborts_if_blocked = 100, 0.15, (20, 20), False
    delay, stall_time = 0.02, 1.0


class So101(Gripper):
    """A forward controller of six joints, which refuses any other number, on a proportional servo."""

    joints = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
    opened, closed, stroke, steps = 0.8, -0.15, 0.067, round(0.95 * 4096 / (2 * np.pi))
    rate, speed, fingers = 50, 0.2, (0, -1)

    def offer(self):
        self.arm, self.refused = [0.1, 0.2, 0.3, 0.4, 0.5], 0
        self.node.create_subscription(Float64MultiArray, "forward/commands", self._command, 1)

    def _command(self, message):
        if len(message.data) != len(self.joints):
            self.refused += 1
            return
        *self.arm, jaw = message.data
        self.aim_at(jaw)

    def pressing(self):
        return min(200 * 0.95 * (self.width - self.target) / self.stroke, 25)

    def report(self):
        self._states.publish(JointState(name=self.joints, position=[*self.arm, self.position()]))
