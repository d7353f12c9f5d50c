"""The commands that are still in flight, and how long the loop takes to answer one."""

import math
from collections import deque

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.core.arrays import Floats


class CommandLog:
    """Each change of flexion with its time, from a hand at rest at this flexion."""

    def __init__(self, flexion: Floats) -> None:
        self.delay = 0.0  # s from a command to news of it: the longest of late, or 0 if unmeasured
        self.sees_whole_loop = False  # no part of the delay goes unmeasured
        self._sent = deque([(-math.inf, flexion)], tuning.LONGEST_LOG)
        # The last command that was echoed, and then those that have not been.
        self._unseen = deque([(-math.inf, flexion.tolist())], tuning.LONGEST_LOG)

    def record(self, flexion: Floats, time: float) -> None:
        self._sent.append((time, flexion))
        if math.dist(flexion.tolist(), self._unseen[-1][1]) > tuning.STILL:
            self._unseen.append((time, flexion.tolist()))

    def felt(self, sent_by: float) -> Floats:
        """The last command sent by this time. Older ones are forgotten; newer ones are in flight."""
        while len(self._sent) > 1 and self._sent[1][0] <= sent_by:
            self._sent.popleft()
        return self._sent[0][1]

    def in_force(self, time: float) -> Floats:
        """The command that the news at this time was measured under."""
        arrived = (flexion for sent, flexion in reversed(self._sent) if sent <= time - self.delay)
        return next(arrived, self._sent[0][1])

    def loosest(self) -> Floats:
        """Of the felt command and those in flight."""
        if len(self._sent) == 1:  # the usual case, and quick
            return self._sent[0][1]
        return np.minimum.reduce([flexion for _, flexion in self._sent])

    def note_delay(self, delay: float, elapsed: float) -> None:
        """Take one measurement, `elapsed` seconds after the last."""
        faded = self.delay * math.exp(-elapsed / tuning.DELAY_MEMORY)
        self.delay = min(max(delay, faded), tuning.LONGEST_DELAY)

    def note_echo(self, in_force: Floats, time: float, elapsed: float) -> None:
        """Measure the delay from the flexion that an observation reports as in force.

        An exact echo answers the oldest command that it matches. A driver may round its commands,
        so any other echo answers all that match about as well as the best.
        """
        self.sees_whole_loop = True
        if len(self._unseen) > 1:
            self.note_delay(time - self._unseen[1][0], elapsed)
            errors = [math.dist(in_force.tolist(), flexion) for _, flexion in self._unseen]
            best = min(errors)
            alike = [n for n, error in enumerate(errors) if error <= 2 * best]
            for _ in range(errors.index(best) if best <= tuning.STILL else alike[-1]):
                self._unseen.popleft()
