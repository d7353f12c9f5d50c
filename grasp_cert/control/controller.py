"""The whole controller as one object, for a loop of your own."""

from collections.abc import Mapping
from dataclasses import replace

from numpy.typing import ArrayLike

from grasp_cert.control.pipeline import Pipeline
from grasp_cert.control.states import Motion
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.clock import SteadyClock
from grasp_cert.core.errors import GraspCertError, doubt, require
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.hand import OPEN
from grasp_cert.core.observation import Observation
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.scene import Scene


class Controller:
    """Observations in, actuator commands out: the certifier and the gate that the nodes run.

    The scene, or a hand file from `load_hand` in its place, gives the hand, its limits and its
    settings. A request takes effect over the steps that follow it, and `state.outcome` tells how it
    ended.
    """

    def __init__(self, scene: Scene | HandConfig) -> None:
        self._pipeline = Pipeline(scene)
        if self._pipeline.scene.gripper_action:
            raise GraspCertError(
                "a scene with a `gripper_action` runs only under ROS, with action_bridge_node"
            )
        self._certifier = self._pipeline.certifier()
        self.reset()
        conflict = self._gate.settings.conflict(self._gate.hand, self._certifier.settings)
        if conflict and self._gate.policy.uses_grip_force:
            doubt(conflict)

    @property
    def certificate(self) -> Certificate:
        """That of the last observation."""
        return self._certificate

    @property
    def state(self) -> GateState:
        """What the gate is doing (`action`), why (`reason`), and the last request's `outcome`."""
        return self._gate.state

    def reset(self) -> None:
        """Be as new for the next episode, without loading or rehearsing anything again.

        The request, a stop, the grasp and the sensors' zeros are all forgotten.
        """
        self._certifier.restart()
        self._gate = self._pipeline.gate()
        self._certificate = self._gate.certificate
        self._clock = SteadyClock()
        self._commands: dict[str, float] = {}  # the last ones given; none before the first step

    def step(self, observation: Observation) -> dict[str, float]:
        """Certify the observation, and return the next command for each actuator by name."""
        require("observation", observation, Observation, "an Observation")
        gate = self._gate
        time = self._clock.advance(observation.time)
        in_force = gate.hand.reported_flexion(observation.commands)
        if observation.commands is None and self._commands:
            observation = replace(observation, commands=self._commands)
        self._certificate = certificate = self._certify(observation)
        if not self._commands:
            self._take_over(observation.commands, certificate)
        elif in_force is not None and certificate.verdict is not Verdict.UNKNOWN:
            gate.sent.note_echo(in_force, time, self._clock.period)
        gate.observe(certificate, time)
        self._commands = gate.hand.by_name(gate.step(time))
        return dict(self._commands)

    def grasp(self) -> None:
        """Close each finger until it presses with the scene's `grip_force`."""
        self._gate.grasp()

    def release(self) -> None:
        """Unload gently, then open. It is the only way to let go of a held object."""
        self._gate.release()

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        """Move the named fingers to a flexion from 0 (open) to 1 (closed), as far as is safe."""
        self._gate.set_goal(flexions)

    def expect(self, force: ArrayLike | None, torque: ArrayLike = (0, 0, 0)) -> None:
        """Declare a load on the object that is still to come, such as its weight or a swing.

        The verdict and the grip answer to the worse of it and the sensed load, until `expect(None)`
        or until the object is let go.

        Args:
            force: In N, in the contacts' axes. It is the whole load, so include the weight.
            torque: In N m, about the contacts' centroid.
        """
        self._certifier.expect(force, torque)

    def stop(self) -> None:
        """Freeze, and refuse requests, until `resume`."""
        self._gate.stop()

    def resume(self) -> None:
        """End a stop. The motion that it interrupted is not taken up again."""
        self._gate.resume()

    def tare(self) -> None:
        """Take the latest readings as those of an empty hand. It is refused during a hold."""
        self._certifier.tare()

    def _certify(self, observation: Observation) -> Certificate:
        return self._certifier.observe(observation, self._gate.state)

    def _take_over(self, commands: Mapping[str, float] | None, certificate: Certificate) -> None:
        """Start from the commands in force, or from open if nobody has set them.

        Commands that were never set read zero, which may mean a closed hand.
        """
        hand = self._gate.hand
        found = hand.reported_flexion(commands)
        # Sensors that have not been zeroed can look like a poor grip, so that needs the joints' word.
        is_closed = certificate.force_closure and max(certificate.free_flexions, default=0) > OPEN
        is_gripping = is_closed or certificate.verdict is Verdict.CERTIFIED
        if commands and found is not None and (any(commands.values()) or is_gripping):
            self._gate.start_from(hand.commands(found), repeat_request=True)
        elif is_gripping and self._gate.motion is not Motion.RELEASING:
            raise GraspCertError(
                "the hand holds something, and starting from open would drop it; give each "
                "actuator's command in force in the first observation, or call release first"
            )
