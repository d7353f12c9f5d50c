"""The last second of `tf`, live or recorded. tf2's own buffer needs a ROS install, which bags do not."""

import bisect
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import frame_name
from grasp_cert.core.observation import STALE_JOINTS
from grasp_cert.model.poses import ORIGIN, between, checked_pose, composed, inverted
from grasp_cert.wire.decode import seconds

MEMORY = 1.0  # s


class _Sample(NamedTuple):
    time: float
    parent: str
    pose: Floats


class Transforms:
    def __init__(self) -> None:
        self._moving: dict[str, list[_Sample]] = defaultdict(list)
        self._fixed: dict[str, _Sample] = {}
        self._frames: set[str] = set()

    def add(self, message: Any, is_static: bool) -> None:
        """Take a tf2_msgs/TFMessage."""
        for each in message.transforms:
            at = each.transform.translation
            turn = each.transform.rotation
            pose = checked_pose((at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z))
            if pose is None:
                continue
            child = each.child_frame_id.lstrip("/")
            sample = _Sample(seconds(each.header), each.header.frame_id.lstrip("/"), pose)
            self._frames |= {child, sample.parent}
            if is_static:
                self._fixed[child] = sample
                continue
            kept = (old for old in self._moving[child] if 0 < sample.time - old.time < MEMORY)
            self._moving[child] = [*kept, sample]

    def moved_to_palm(
        self, pose: Sequence[float], frame: str, palm: str, time: float
    ) -> list[float] | None:
        """A pose in `frame`, as seen from the palm."""
        inner = checked_pose(pose)
        outer = self.pose_in_palm(frame, palm, time)
        return None if inner is None or outer is None else composed(outer, inner).tolist()

    def pose_in_palm(self, frame: str, palm: str, time: float) -> Floats | None:
        """Where `frame` is at that time, seen from the palm; None if no fresh chain joins them."""
        frame = frame.lstrip("/")
        palms = [name for name in self._frames if frame_name(name) == palm]
        beside = frame.removesuffix(frame_name(frame)) + palm
        if len(palms) > 1:  # two hands have the same link names
            palms = [name for name in palms if name == beside]
        if not palms:
            return None
        above_palm = self._chain(palms[0], time)
        for name, pose in self._chain(frame, time).items():
            if name in above_palm:
                return composed(inverted(above_palm[name]), pose)
        return None

    def _chain(self, frame: str, time: float) -> dict[str, Floats]:
        """The frame's pose in itself, in its parent, and so on."""
        found = {frame: ORIGIN}
        while (step := self._step(frame, time)) and step.parent not in found:
            found[step.parent] = composed(step.pose, found[frame])
            frame = step.parent
        return found

    def _step(self, child: str, time: float) -> _Sample | None:
        """Between the two nearest samples, or a little past them: tf often comes after the cloud."""
        if child in self._fixed:
            return self._fixed[child]
        samples = self._moving.get(child)
        if (
            not samples
            or not samples[0].time - STALE_JOINTS < time < samples[-1].time + STALE_JOINTS
        ):
            return None
        later = min(
            max(bisect.bisect(samples, time, key=lambda each: each.time), 1), len(samples) - 1
        )
        second = samples[later]
        first = samples[max(later - 1, 0)]
        if first is second or first.parent != second.parent:
            return second
        share = (time - first.time) / (second.time - first.time)
        return _Sample(time, second.parent, between(first.pose, second.pose, share))
