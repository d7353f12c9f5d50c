"""A hand tracker on live topics."""

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState

from grasp_cert.files.scene import Scene
from grasp_cert.model.hand_state import HandState
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.wire.observer import HandTracker


class HandFeed:
    """Looks at these topics when a cloud comes, so that they never wake the node themselves."""

    def __init__(self, node: LoopNode, scene: Scene) -> None:
        self._tracker = tracker = HandTracker(scene)
        self._joints = node.feed(JointState, "joint_states", tracker.on_joint_states, wake=False)
        self._others = [
            node.feed(JointState, "tendon_state", tracker.on_tendon_state, wake=False),
            node.feed(PoseStamped, "object_pose", tracker.on_object_pose, wake=False),
        ]
        node.listen(DiagnosticArray, "gripper_state", tracker.on_gripper_state, LATCHED)

    def state(self, frame: str, now: float) -> HandState | None:
        before = self._joints.handled
        self._joints.drain()
        if self._joints.handled > before:
            for feed in self._others:
                feed.drain()
        return self._tracker.state(frame, now)
