"""How a hand's actuators answer their commands, as its own model shows with nothing in the hand."""

from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.hand import Hand

EFFORT_SHARE = 0.6  # of the crush limit, that a finger driven by effort may close under
LAG_LEFT = 0.5  # share of a finger's lag that still presses once its command has been taken back
SPEEDS = np.array([0.03, 0.12, 0.5])  # flexion per second; friction shows at the slow ones


class Drives(NamedTuple):
    """Arrays have one entry for each actuator. A finger's actuators are taken to move together.

    An actuator that is commanded by force or speed is driven by effort: once its finger has stopped
    on an object, it presses in proportion to the flexion beyond `neutral`.
    """

    moves: np.ndarray  # false for one that stays put
    partners: Floats  # the actuators that move its fingers, itself included
    stiffness: Floats  # N for each unit of flexion, at the fingertip, on the stiffest object
    strongest: Floats  # N at the fingertip when the actuators stall
    impact: Floats  # N with which the finger's inertia strikes, for each flexion per second
    denting: Floats  # N for each unit of flexion by which the finger itself enters that object
    filtering: Floats  # s by which the actuator smooths its command
    trailing: Floats  # (actuators, 3): flexion by which it trails a command that moves at SPEEDS
    dead_time: float  # s before a command has any effect
    directions: Floats  # (actuators, 3): the way that its fingers close; zero if they cancel
    by_effort: np.ndarray
    neutral: Floats  # flexion of no effort
    approach: Floats  # flexion at which such a finger closes gently
    stroke_time: float  # s that the slowest of them then takes to close

    @property
    def lag(self) -> Floats:
        """Seconds by which each free finger trails a quick command."""
        return self.trailing[:, -1] / SPEEDS[-1]

    def effort_for(self, force: float) -> Floats:
        """The flexion at which a finger that is driven by effort presses with this force (N)."""
        return self.neutral + force / self.stiffness

    def free_effort(self, crush_force: float) -> Floats:
        """`approach`, or less under a limit that is lower than the scene's."""
        return np.fmin(self.approach, self.effort_for(EFFORT_SHARE * crush_force))

    def stopping_speed(self, force: float, transport: float) -> Floats:
        """The flexion per second from which each finger stops within a force (N) on the stiffest object.

        `transport` is the time (s) until a touch can change its command.
        """
        return force / (self._lead_force(transport) + self.impact)

    def leading_speed(self, force: float, transport: float) -> Floats:
        """As `stopping_speed` without the blow of the finger's inertia, which passes by itself."""
        return force / self._lead_force(transport)

    def _lead_force(self, transport: float) -> Floats:
        """N with which a command's lead presses on the stiffest object, for each flexion per second."""
        return self.stiffness * (transport + LAG_LEFT * self.lag)

    def recalling_speed(self, force: float, transport: float) -> Floats:
        """As `stopping_speed`, if the command is sure to be taken back as soon as the touch is felt.

        A damped finger trails far behind its command, but in that short time it can only dent the
        object. A loop that stalled just then would leave the whole lead pressing.
        """
        denting = force / (self.denting * (transport + self.filtering) + self.impact)
        return np.maximum(denting, self.stopping_speed(force, transport))

    def balanced_shares(self, touching: np.ndarray) -> Floats:
        """Each finger's share of the grip force. Those on one side share what faces them."""
        alike = np.maximum(self.directions @ self.directions.T, 0.0)
        shares = touching / np.maximum(alike @ (touching / self.partners), 1.0)
        return shares / shares.max()

    def unloaded(self, flexion: Floats) -> Floats:
        """The commands under which fingers that stand at this flexion press with nothing."""
        return np.where(self.by_effort, self.neutral, flexion)

    def followed(self, leads: Floats, dt: float) -> Floats:
        """How far each free finger moves in `dt`, when its command is this far ahead of it."""
        sizes = np.abs(leads)
        speeds = [
            np.interp(size, [0.0, *trailing], [0.0, *SPEEDS]) * max(size / trailing[-1], 1.0)
            for size, trailing in zip(sizes, self.trailing, strict=True)
        ]
        return np.copysign(np.minimum(dt * np.array(speeds), sizes), leads)


def stated_drives(hand: Hand, lag: float) -> Drives:
    """For a hand with no model: position servos of the stated stiffness, which trail by `lag` (s)."""
    moves = hand.travel != 0
    count = len(moves)
    groups = [each.fingers for each in hand.actuators if each.open != each.closed]
    return Drives(
        moves=moves,
        partners=np.array([max(groups.count(each.fingers), 1) for each in hand.actuators], float),
        stiffness=np.where(moves, hand.force_gain, 1.0),
        strongest=np.full(count, np.inf),
        impact=np.zeros(count),
        denting=np.full(count, np.inf),
        filtering=np.zeros(count),
        trailing=np.tile(lag * SPEEDS, (count, 1)),
        dead_time=0.0,
        directions=np.zeros((count, 3)),
        by_effort=np.zeros(count, bool),
        neutral=np.zeros(count),
        approach=np.zeros(count),
        stroke_time=0.0,
    )
