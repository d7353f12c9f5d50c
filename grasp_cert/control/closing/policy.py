"""What the gate asks of a way of closing, and the answers that suit any hand which senses contacts."""

from abc import ABC, abstractmethod

from grasp_cert.control import tuning
from grasp_cert.control.grip_regulator import GripRegulator
from grasp_cert.control.limits.force_forecast import ForceForecast
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import is_one_sided, silent_fingers
from grasp_cert.core.hand import Hand


class ClosingPolicy(ABC):
    lag = tuning.SERVO_LAG  # s that the hand itself adds to the loop's measured delay
    coasting_time = 0.0  # s for which free fingers may go on moving under a steady command
    neutral: Floats | float = 1.0  # the flexion above which a command is an effort, not a place
    uses_grip_force = True
    force = 0.0  # N to send with each command, if the gripper limits its own
    command_leads = False  # a command may be far ahead of its finger, and press no harder for it
    loss_time = eased_loss_time = tuning.LOSS_TIME  # s of evidence that ends a hold; an eased one

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.gain = hand.force_gain  # N to expect from a unit of each actuator's flexion
        self.forecast = ForceForecast(hand)
        self.regulator = GripRegulator(hand)

    def begin(self, flexion: Floats) -> None:  # noqa: B027
        """A grasp starts from here."""

    @abstractmethod
    def close(self, now: Situation) -> Move:
        """The next step of a grasp, within the limits."""

    def is_closed(self, has_settled: bool) -> bool:
        """Whether the grasp is over, given whether the commands have been still for a while."""
        return has_settled

    def keep_hold(self, now: Situation, deepest: Floats) -> Move:
        """The next step with an object in the hand, within the limits and this flexion."""
        return self.within_limits(self.regulator.move(now, deepest), now)

    def within_limits(self, move: Move, now: Situation) -> Move:
        return self.forecast.within_limits(move, now)

    def grips(self, now: Situation, was_held: bool) -> bool:
        """Whether the certificate shows an object between the fingers."""
        certificate = now.certificate
        is_pressed = certificate.contacts >= 2 and certificate.grip_force > now.touch
        # One flat pad has several contacts, and the table may bear all that it pushes with.
        is_alone = (
            0 < len(silent_fingers(certificate, self.hand.fingers)) == len(self.hand.fingers) - 1
        )
        return is_pressed and not is_alone and (was_held or not is_one_sided(certificate))

    def blocked_above(self, now: Situation) -> Floats | float:
        """The force (N), by joints or efforts, above which a finger has surely met something."""
        return tuning.BLOCKED * now.certificate.crush_force

    def free_goal(self, goal: Floats, flexion: Floats, crush_force: float) -> Floats:
        """As much of a goal as a hand may be given before it has the object between its fingers."""
        return goal
