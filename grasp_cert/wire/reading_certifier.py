"""What the certificate node answers to each cloud, set of skins or set of efforts, and to silence."""

import math
from collections.abc import Callable
from typing import Any

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.observation import Observation
from grasp_cert.files.scene import Scene
from grasp_cert.wire.cdr import Header
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import seconds
from grasp_cert.wire.from_bytes import read_cloud
from grasp_cert.wire.observer import Observer


class ReadingCertifier:
    """Freshness is judged by arrival: `now` is a steady clock, in s."""

    def __init__(
        self,
        certifier: Certifier,
        timeout: float,
        scene: Scene | None = None,
        by_current: bool = False,
    ) -> None:
        self._silence = (
            "no reading is arriving on servo_efforts"
            if by_current
            else "no cloud is arriving on contact_wrenches"
        )
        self.certifier = certifier
        self.observer = Observer(scene)
        if self.observer.gazebo.topics:
            self._silence = "nothing is arriving on joint_states"
        self.reads_skins = False  # once one has spoken, clouds are left alone
        self._timeout = timeout
        self._arrived = -math.inf

    def answer(self, data: bytes, now: float) -> tuple[Certificate, Header | None]:
        """The certificate for a cloud's bytes, and the cloud's header if that can be read."""
        self._arrived = now
        header = None
        try:
            cloud = read_cloud(data)
            header = cloud.header
            observation = self.observer.observe(decode_cloud(cloud), seconds(header) or now)
        except GraspCertError as error:
            return self.certifier.unknown(str(error)), header
        return self.certifier.observe(observation, self.observer.gate), header

    def answer_skin(self, topic: str, message: Any, now: float) -> Certificate | None:
        """A certificate once every skin has a new reading."""
        self.reads_skins = True
        try:
            observation = self.observer.on_skin(topic, message, now)
        except GraspCertError as error:
            self._arrived = now
            return self.certifier.unknown(str(error))
        if observation is None:
            return None
        self._arrived = now
        return self.certifier.observe(observation, self.observer.gate)

    def answer_efforts(self, message: Any, now: float) -> Certificate:
        return self._answer(self.observer.on_servo_efforts, message, now)

    def answer_gazebo(self, joint_states: Any, now: float) -> Certificate:
        return self._answer(self.observer.on_gazebo_joints, joint_states, now)

    def _answer(
        self, observe: Callable[[Any, float], Observation], message: Any, now: float
    ) -> Certificate:
        self._arrived = now
        try:
            observation = observe(message, now)
        except GraspCertError as error:
            return self.certifier.unknown(str(error))
        return self.certifier.observe(observation, self.observer.gate)

    def answer_silence(self, now: float) -> Certificate | None:
        """`unknown` if the readings have stopped."""
        if now - self._arrived <= self._timeout:
            return None
        if topics := self.observer.skins.awaited:
            return self.certifier.unknown(f"no reading is arriving on {', '.join(topics)}")
        return self.certifier.unknown(self._silence)
