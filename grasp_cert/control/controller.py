"""The whole controller as one object, for a loop of your own."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real

from numpy.typing import ArrayLike

from grasp_cert.control.pipeline import Pipeline
from grasp_cert.control.states import Motion
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.clock import SteadyClock
from grasp_cert.core.errors import GraspCertError, doubt, require
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.hand import OPEN
from grasp_cert.core.observation import Observation
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.scene import Scene


class Controller:
    """Turns observations into actuator commands, in a loop of your own.

    It holds the same certifier and gate that the ROS nodes run. The certifier judges the grasp, and
    the gate moves the fingers as far as the certificate allows. Make a request with `grasp`,
    `release` or `set_goal`, and keep calling `step`. The request takes effect over the steps that
    follow, and `state.outcome` tells how it ended.

    It loads MuJoCo for the scene's model, and never loads ROS. Use each controller from one thread.

    Args:
        scene: The hand, its limits and its settings, from `load_scene`. A hand file from
            `load_hand` may take its place.

    Raises:
        GraspCertError: If the scene's model cannot be used, or the scene has a `gripper_action`,
            which runs only under ROS.

    Warns:
        UserWarning: If the scene's `grip_force` cannot be reached within its limits.

    Examples:
        >>> import mujoco
        >>> from grasp_cert import Controller, MujocoHand, load_scene
        >>> scene = load_scene("pinch")
        >>> model = mujoco.MjModel.from_xml_path(str(scene.model))
        >>> data = mujoco.MjData(model)
        >>> hand, controller = MujocoHand(model, data, scene), Controller(scene)
        >>> controller.grasp()
        >>> while controller.state.outcome == "pending":
        ...     mujoco.mj_step(model, data)
        ...     hand.write(controller.step(hand.read()))
        >>> print(controller.state.outcome)
        held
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
        """The certificate of the last observation. Before the first, its verdict is `unknown`."""
        return self._certificate

    @property
    def state(self) -> GateState:
        """What the gate is doing (`action`), why (`reason`), and the last request's `outcome`."""
        return self._gate.state

    def reset(self) -> None:
        """Make the controller as new for the next episode, without loading anything again.

        Call it after you reset your simulation. The request, a stop, the grasp, a declared load and
        the sensors' zeros are all forgotten.
        """
        self._certifier.restart()
        self._gate = self._pipeline.gate()
        self._certificate = self._gate.certificate
        self._clock = SteadyClock()
        self._commands: dict[str, float] = {}  # the last ones given; none before the first step
        self._echo: dict[str, float] = {}  # the last ones reported as in force
        self._in_force: Floats | None = None  # their flexion

    def step(self, observation: Observation) -> dict[str, float]:
        """Certify an observation, and work out the next commands.

        Call it at 10 Hz or more. A faster loop answers a sudden load sooner. While the verdict is
        `unknown` the hand holds still, although `release` still works.

        The first step takes over from the observation's `commands`, or from an open hand if it has
        none. So always give `commands` if you can.

        Args:
            observation: What the hand's sensors say now.

        Returns:
            The next command for each actuator, by name. Each is in the actuator's own unit, as are
                its `open` and `closed` in the scene.

        Raises:
            GraspCertError: If the observation's time is not finite. Also if the first observation
                shows a grasp and has no commands, because opening would drop the object.
        """
        require("observation", observation, Observation, "an Observation")
        gate = self._gate
        time = self._clock.advance(observation.time)
        echo = observation.commands
        if echo is None and self._commands:
            observation = replace(observation, commands=self._commands)
        self._certificate = certificate = self._certify(observation)
        if not self._commands:
            self._take_over(observation.commands, certificate)
        elif certificate.verdict is not Verdict.UNKNOWN:
            if echo != self._echo:
                self._echo, self._in_force = dict(echo or {}), gate.hand.reported_flexion(echo)
            if self._in_force is not None:
                gate.sent.note_echo(self._in_force, time, self._clock.period)
        gate.observe(certificate, time)
        self._commands = gate.hand.by_name(gate.step(time))
        return dict(self._commands)

    def grasp(self, width: float | None = None) -> None:
        """Ask for each finger to close until it presses with the scene's `grip_force`.

        The outcome becomes `held` or `missed`. The gate then tightens and relaxes the grip as the
        load requires. A second `grasp` never loosens a hold.

        Args:
            width: A width in m that the object does not exceed, to which the fingers may hurry. An
                object that is wider after all is met harder, but within the crush limit. The first
                call with a width takes a moment, because it measures the scene's model.

        Raises:
            GraspCertError: If the hand is stopped, or the width is not a positive number.
        """
        require("width", width, (Real, type(None)), "a number of metres")
        if width is not None and not width > 0:
            raise GraspCertError(f"width must be more than 0 m, not {width}")
        self._gate.grasp(hurry_to=0.0 if width is None else self._pipeline.flexion_at(width))

    def release(self) -> None:
        """Ask the hand to unload gently and then open, after which the outcome is `released`.

        This is the only way to let go of a held object.

        Raises:
            GraspCertError: If the hand is stopped.
        """
        self._gate.release()

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        """Ask for some fingers to move, as far as is safe.

        A goal cannot drop a held object, or squeeze it past the limits. Fingers that share an
        actuator go to the mean of their goals.

        Args:
            flexions: The goal by finger name, from 0 (open) to 1 (closed).

        Raises:
            GraspCertError: If a finger is unknown, a flexion is out of range, or the hand is stopped.
        """
        self._gate.set_goal(flexions)

    def expect(self, force: ArrayLike | None, torque: ArrayLike = (0, 0, 0)) -> None:
        """Declare a load on the object that is still to come, such as its weight or a swing.

        From the next reading on, the verdict and the grip allow for the worse of this load and the
        sensed one. That lasts until `expect(None)`, or until the object is let go.

        Args:
            force: Three numbers in N, in the contacts' axes. It is the whole load, so include the
                weight. None withdraws the declared load.
            torque: Three numbers in N m, in the same axes and about the contacts' centroid.

        Raises:
            GraspCertError: If the force or the torque is not three finite numbers.
        """
        self._certifier.expect(force, torque)

    def stop(self) -> None:
        """Freeze the hand, and refuse requests until `resume`.

        A held object stays held. Keep calling `step`, which returns the commands that keep it still.
        """
        self._gate.stop()

    def resume(self) -> None:
        """End a stop. The motion that it interrupted is not taken up again."""
        self._gate.resume()

    def tare(self) -> None:
        """Zero the sensors, by taking their latest readings as those of an empty hand.

        Raises:
            GraspCertError: If the hand may be holding something, or no reading has arrived yet.
                A hand that feels by current always raises, because calibration zeroes it.
        """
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
