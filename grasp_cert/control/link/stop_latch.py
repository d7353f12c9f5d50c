"""A stop that outlives any one process: each party that hears it keeps announcing it."""

from collections.abc import Callable


class StopLatch:
    """One party's view of the stop.

    `announce` tells the others and stays on record for those who join later; `withdraw` takes that
    record back. A recorded resume may be older than someone else's recorded stop, so only a live
    one resumes. Whoever hears it withdraws in silence, because an echo could go round for ever.
    """

    def __init__(
        self,
        obey: Callable[[bool], None],
        announce: Callable[[bool], None],
        withdraw: Callable[[], None],
    ) -> None:
        self.stopped = False
        self._obey = obey
        self._announce = announce
        self._withdraw = withdraw

    def set(self, stopped: bool) -> None:
        """Stop or resume here, and tell the others."""
        self._announce(stopped)
        self.stopped = stopped
        self._obey(stopped)

    def hear_recorded(self, stopped: bool) -> None:
        if stopped and not self.stopped:
            self.set(True)

    def hear_live(self, stopped: bool) -> None:
        if stopped:
            self.hear_recorded(True)
            return
        if self.stopped:
            self._withdraw()
        self.stopped = False
        self._obey(False)
