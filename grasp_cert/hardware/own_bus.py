"""An STS3215 gripper in a loop of your own, which owns the bus."""

import math

from grasp_cert.core.errors import GraspCertError, require
from grasp_cert.core.filters import sample_weight
from grasp_cert.core.observation import Observation
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.drivers.driver import Report
from grasp_cert.hardware.drivers.efforts import EffortMeter
from grasp_cert.hardware.drivers.motors import STEP, Reading, sts3215

FULL_LOAD = 1000
SIGN_BIT = 1024  # of Present_Load
SMOOTHING = 0.015  # s, for the speed


class FeetechGripper:
    """Connects a `Controller` to an SO-101's gripper, in a loop of your own that owns the bus.

    It turns the registers of the gripper's STS3215 servo into observations, and the controller's
    commands into goals. It opens no port. Positions are in raw steps, as lerobot gives them with
    `normalize=False`. Run the loop at 30 Hz or more, from one thread. It has been tested against an
    emulated servo only.

    Args:
        hand: A calibrated hand file with one Feetech servo, from `load_hand`.
        volts: The servo's supply in V, from 4 to 14. It is a tenth of `Present_Voltage`.

    Attributes:
        torque_limit: The value to write to `Torque_Limit` before the loop starts. It keeps the servo
            within the hand file's `torque`.

    Raises:
        GraspCertError: If the hand is not one Feetech servo, or the supply or the torque is out of
            that servo's range.

    Examples:
        In a real loop, the commands come from `controller.step(observation)`.

        >>> from grasp_cert import FeetechGripper, load_hand
        >>> gripper = FeetechGripper(load_hand("so101_hand"), volts=7.4)
        >>> observation = gripper.observe(time=0.0, position=2500, load=0)
        >>> gripper.goal(observation.commands)  # the goal that keeps the jaw where it is
        2500
    """

    def __init__(self, hand: HandConfig, volts: float) -> None:
        require("hand", hand, HandConfig, "what load_hand returns")
        if hand.board.type != "feetech" or len(hand.servos) != 1:
            raise GraspCertError("the hand file must have `board: {type: feetech}` and one servo")
        if not 4 <= volts <= 14:
            raise GraspCertError(f"an STS3215's supply is from 4 to 14 V, not {volts:g}")
        ((self._name, self._servo),) = hand.servos.items()
        (actuator,) = hand.load_scene().hand().actuators
        self._open = actuator.open
        self._closing = math.copysign(1.0, actuator.closed - actuator.open)
        self._meter = EffortMeter(hand)
        self._motor, self._volts = sts3215(volts), volts
        self._motor.check(self._servo.torque, self._servo.channel)
        self.torque_limit = round(FULL_LOAD * self._motor.duty_limit(self._servo.torque, 0, volts))
        self._goal: int | None = None
        self._last: tuple[float, float] | None = None  # a time and a position
        self._speed = 0.0  # rad/s

    def observe(self, time: float, position: int, load: int) -> Observation:
        """Turn one reading of the servo's registers into an observation.

        Args:
            time: When the registers were read, in s on any clock.
            position: The value of `Present_Position`, in steps.
            load: The value of `Present_Load`, either with its sign in bit 10 or as a signed number.

        Returns:
            The observation for `Controller.step`, with the servo's effort and its command in force.

        Raises:
            GraspCertError: If the values cannot have come from an STS3215.
        """
        if not (math.isfinite(position) and -FULL_LOAD <= load <= SIGN_BIT + FULL_LOAD):
            raise GraspCertError(f"position {position} and load {load} are not an STS3215's")
        if self._last and (elapsed := time - self._last[0]) > 0:
            speed = (position - self._last[1]) * STEP / elapsed
            self._speed += sample_weight(elapsed, SMOOTHING) * (speed - self._speed)
        self._last = time, position
        servo = self._servo
        goal = position if self._goal is None else self._goal
        duty = math.copysign(abs(load) % SIGN_BIT / FULL_LOAD, goal - position)
        reading = Reading(position, duty, self._speed)
        report = Report(
            efforts={servo.channel: self._motor.torque(reading, self._volts) / servo.torque},
            speeds={servo.channel: reading.advance},
        )
        in_force = self._open + self._closing * servo.wound(servo.width_at(goal))
        return Observation(time, efforts=self._meter.read(report), commands={self._name: in_force})

    def goal(self, commands: dict[str, float]) -> int:
        """Turn the controller's commands into a goal for the servo.

        The next `observe` assumes that you have sent this goal.

        Args:
            commands: What `Controller.step` returned.

        Returns:
            The value to write to `Goal_Position`, in steps, within the servo's calibrated travel.
        """
        servo = self._servo
        width = servo.pulse((commands[self._name] - self._open) * self._closing)
        self._goal = servo.steps_at(min(max(width, servo.travel[0]), servo.travel[1]))
        return self._goal
