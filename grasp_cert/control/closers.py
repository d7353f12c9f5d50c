"""The two ways in which the gate knows a hand: by a stated stiffness, or by feeling its way."""

import numpy as np

from grasp_cert.control import moves, tuning
from grasp_cert.control.feeler import Feeler
from grasp_cert.control.forecast import Forecast
from grasp_cert.control.moves import Move, Situation
from grasp_cert.control.round_trip import RoundTrip
from grasp_cert.control.unopposed import is_one_sided, unless_unopposed
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.drives import Drives


class Closer:
    """Trusts the stiffness that the scene states."""

    def __init__(self, forecast: Forecast, fingers: tuple[str, ...]) -> None:
        self._fingers = fingers
        self._forecast = forecast

    @property
    def gain(self) -> Floats:
        """The force (N) to expect from a unit of each actuator's flexion."""
        return self._forecast.force_gain

    def begin(self, flexion: Floats) -> None:
        """A grasp starts from here."""

    @property
    def coasting_time(self) -> float:
        """Seconds for which fingers may go on moving under a steady command, beside the latency."""
        return 0.0

    def close(self, now: Situation) -> Move:
        return unless_unopposed(self.within_limits(moves.close(now), now), now, self._fingers)

    def within_limits(self, move: Move, now: Situation) -> Move:
        return self._forecast.within_limits(move, now)

    def is_closed(self, has_settled: bool) -> bool:
        """Whether the grasp is over, given whether the commands have been still for a while."""
        return has_settled

    def only_pushes(self, certificate: Certificate) -> bool:
        """Whether a grasp that ends so has failed to get the object between its fingers."""
        return False

    def would_loosen(self, grip: float, grip_force: float) -> bool:
        """Whether another grasp would loosen this grip, which the load may need."""
        return False

    def standstill(self, flexion: Floats) -> Floats:
        """The commands under which an empty hand stays where these have brought it."""
        return flexion.copy()

    def free_goal(self, goal: Floats, crush_force: float) -> Floats:
        """As much of a goal as a hand may be given before it has the object between its fingers."""
        return goal


class FeelingCloser(Closer):
    """Knows only how the empty hand moves, and learns the rest in each grasp."""

    def __init__(self, forecast: Forecast, fingers: tuple[str, ...], drives: Drives) -> None:
        super().__init__(forecast, fingers)
        self.round_trip = RoundTrip()
        self._drives = drives
        self.begin(drives.neutral)

    @property
    def gain(self) -> Floats:
        return self._drives.stiffness * self._feeler.stiffening

    def begin(self, flexion: Floats) -> None:
        self.round_trip.restart()
        self._feeler = Feeler(self._drives, flexion)

    def close(self, now: Situation) -> Move:
        move = self._feeler.move(now, self.round_trip.longest)
        self._forecast.stiffen(self._feeler.stiffening)
        is_free = now.certificate.grip_force < now.touch  # its speed is then its own limit
        move = move if is_free else self.within_limits(move, now)
        return move if self._feeler.is_squeezing else unless_unopposed(move, now, self._fingers)

    @property
    def coasting_time(self) -> float:
        return tuning.STROKE_SPARE * self._drives.stroke_time

    def within_limits(self, move: Move, now: Situation) -> Move:
        """An effort's force may come long after its command, and is known beforehand."""
        drives = self._drives
        most = drives.neutral + tuning.STRIKE * now.certificate.crush_force / drives.stiffness
        step = np.where(drives.by_effort, np.fmin(move.step, most - now.flexion), move.step)
        return super().within_limits(move._replace(step=step), now)

    def is_closed(self, has_settled: bool) -> bool:
        return self._feeler.is_done

    def only_pushes(self, certificate: Certificate) -> bool:
        return is_one_sided(certificate)

    def would_loosen(self, grip: float, grip_force: float) -> bool:
        return grip > (1 + tuning.CLOSE_ENOUGH) * grip_force

    def standstill(self, flexion: Floats) -> Floats:
        return np.minimum(flexion, self._drives.unloaded(flexion))

    def free_goal(self, goal: Floats, crush_force: float) -> Floats:
        """A free finger would gather speed under any more effort."""
        drives = self._drives
        return np.where(drives.by_effort, np.minimum(goal, drives.free_effort(crush_force)), goal)
