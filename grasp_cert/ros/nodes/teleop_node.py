"""A camera or a video in; hand_goal and release out."""

import time

import numpy as np
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from grasp_cert.files.scene import load_scene
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.node_settings import TeleopNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.teleop.camera import Camera
from grasp_cert.teleop.mirror import Mirror
from grasp_cert.view.terminal import Terminal
from grasp_cert.wire.to_bytes import joint_bytes


class TeleopNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("teleop_node")
        own = declare(self, TeleopNodeSettings())
        self._mirror = Mirror(list(load_scene(own.scene).fingers))
        self._camera = Camera(own.source, own.model)
        self._goals = self.create_publisher(JointState, "hand_goal", 10)
        self._release = self.create_client(Trigger, "release")
        self._display = Terminal()

    def run(self) -> None:
        while self.loop.running and not self._release.wait_for_service(0.2):
            self._display.show("waiting for a hand; start `grasp-cert hand` in another terminal")
        began = time.monotonic()
        frames = 0
        for landmarks, seen_at in self._camera.sightings():
            if not self.loop.running:
                break
            frames += 1
            wish = self._mirror.see(landmarks, seen_at)
            if wish.release:
                self._release.call_async(Trigger.Request())
            if wish.goal:
                flexions = np.array(list(wish.goal.values()))
                self._goals.publish(joint_bytes(self.header(), list(wish.goal), flexions))
            self._display.show(wish.status)
        rate = frames / (time.monotonic() - began)
        self._display.end_with(
            {
                "frames": f"{frames}, and {self._camera.skipped} skipped",
                "rate": f"{rate:.1f} a second",
            }
        )

    def finish(self) -> None:
        self._camera.close()


create = TeleopNode
