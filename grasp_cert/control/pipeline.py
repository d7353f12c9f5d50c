"""The one place where a description of a hand becomes a certifier and a gate."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from grasp_cert.control import tuning
from grasp_cert.control.closing.by_force_limit import ForceLimitPolicy
from grasp_cert.control.closing.by_tension import TensionPolicy
from grasp_cert.control.closing.known_stiffness import KnownStiffnessPolicy
from grasp_cert.control.closing.unknown_stiffness import UnknownStiffnessPolicy
from grasp_cert.control.gate import Gate
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.drives import stated_drives
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.hand import Hand
from grasp_cert.files.hand_file import HandConfig, current_sensing, scene_of
from grasp_cert.files.scene import Scene
from grasp_cert.sensing.sources.tendons import Tendons

if TYPE_CHECKING:
    from grasp_cert.certificate.certifier import Certifier


class Pipeline:
    """Builds either half on request, because a node runs only one and should not load the other."""

    def __init__(self, description: Scene | HandConfig) -> None:
        self.description = description
        self.scene = scene_of(description)

    def certifier(
        self, settings: CertificateSettings | None = None, joints: bool = True
    ) -> "Certifier":
        from grasp_cert.certificate.certifier import Certifier  # numba

        return Certifier(settings, self.description, joints=joints)

    @cached_property
    def gate(self) -> Callable[[], Gate]:
        """Call it for a new gate. A hand of unstated stiffness is rehearsed only for the first."""
        hand, settings = self.scene.hand(), self.scene.gate_settings()
        if config := current_sensing(self.description):
            return lambda: Gate(hand, settings, TensionPolicy(Tendons(config, hand)))
        if gripper := self.scene.gripper_action:
            (actuator,) = hand.actuators
            stiffness = gripper.most_force / abs(actuator.closed - actuator.open)
            # It moves at its own pace, so neither a speed nor any recoil may slow the command.
            hand = Hand(hand.fingers, (replace(actuator, stiffness=stiffness, spring=1e-12),))
            settings = GateSettings(latency=tuning.GOAL_LATENCY, close_speed=100, max_speed=100)
            settings = settings.updated(self.scene.gate_values)
            return lambda: Gate(hand, settings, ForceLimitPolicy(hand, gripper))
        if not self.scene.model:
            drives = stated_drives(hand, tuning.SERVO_LAG)
        elif all(actuator.stiffness for actuator in hand.actuators) and hand.travel.all():
            return lambda: Gate(hand, settings, KnownStiffnessPolicy(hand))
        else:
            from grasp_cert.model.dry_run import dry_run  # MuJoCo, which a complete scene spares

            hand, drives = dry_run(self.scene)
        latency = min(tuning.TRANSPORT + drives.dead_time + float(drives.lag.max()), 1.0)
        # Faster than usual only if the command's lead then presses no harder than the grip will.
        harmless = drives.leading_speed(settings.grip_force, tuning.TRANSPORT)[drives.moves].min()
        speed = min(max(float(harmless), GateSettings.close_speed), tuning.GUARDED_SPEED)
        settings = GateSettings(latency=latency, max_squeeze=1.0, close_speed=speed)
        settings = settings.updated(self.scene.gate_values)
        measures_delay = "latency" not in self.scene.gate
        return lambda: Gate(hand, settings, UnknownStiffnessPolicy(hand, drives, measures_delay))

    def flexion_at(self, width: float) -> float:
        """About the flexion at which the fingers are this far apart (m); 0 if no model tells."""
        return 1 - width / self._opening if width < self._opening else 0.0

    @cached_property
    def _opening(self) -> float:
        if not self.scene.model:
            return 0.0
        from grasp_cert.model.empty_hand import EmptyHand  # MuJoCo

        return EmptyHand(self.scene).opening()
