"""The certificate over a recording."""

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from grasp_cert.bags.decoder import CLOUD, Decoder
from grasp_cert.bags.reader import Bag
from grasp_cert.bags.second_core import SecondCore
from grasp_cert.certificate.certifier import Certifier
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.scene import load_scene
from grasp_cert.model.hand_state import HandState
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.observer import HandTracker

HAND_TOPICS = ("joint_states", "tendon_state", "object_pose", "gripper_state")


class Score(NamedTuple):
    """A cloud's stamp and part of its certificate: one row of the CSV."""

    time: float
    margin: float
    stored_energy: float
    quality: float
    verdict: Verdict
    load_factor: float
    grip_force: float
    contacts: int
    basis: str
    reason: str


def contacts_topic(bag: Bag, wanted: str) -> str:
    """The named topic; else the only `contact_wrenches` in any namespace; else the only cloud."""
    clouds = sorted(topic for topic, kind in bag.types.items() if kind == CLOUD)
    if not clouds:
        raise GraspCertError(
            f"the bag has no contact_wrenches or other PointCloud2 topic; it has: {', '.join(bag.types) or 'nothing'}"
        )
    ending = "/" + (wanted.lstrip("/") or "contact_wrenches")
    matches = (
        [ending]
        if wanted and ending in clouds
        else [topic for topic in clouds if f"/{topic}".endswith(ending)]
    )
    if wanted and not matches:
        raise unknown_name("topic", wanted, clouds)
    if len(matches := matches or clouds) > 1:
        raise GraspCertError(
            f"several topics could hold the contacts; pass --topic with one of: {', '.join(matches)}"
        )
    if not bag.counts.get(matches[0]):
        raise GraspCertError(f"the bag holds no message on {matches[0]}")
    return matches[0]


def score_bag(
    bag: Bag, topic: str, scene: str, changes: Mapping[str, Any], joints: bool
) -> Iterator[Score]:
    """A score for each cloud. Without `scene`, the bag's own record of its settings applies."""
    recorded = {} if scene else bag.recorded_with
    loaded = (
        load_scene(scene or recorded["scene"])
        if scene or (joints and recorded.get("scene"))
        else None
    )
    defaults = loaded.certificate_settings() if loaded else CertificateSettings()
    settings = defaults.updated(recorded.get("certificate", {}) | dict(changes))
    certifying = SecondCore(lambda: _scorer(settings))
    tracker = HandTracker(loaded) if loaded and joints else None
    return map(Score._make, certifying.starmap(_inputs(bag, topic, tracker)))


def _scorer(settings: CertificateSettings) -> Callable[..., tuple[Any, ...]]:
    certifier, columns_of = Certifier(settings), attrgetter(*Score._fields[1:])
    hand: HandState | None = None

    def score(
        time: float, contacts: Contacts | str, latest: HandState | None, is_new: bool
    ) -> tuple[Any, ...]:
        nonlocal hand
        if isinstance(contacts, str):
            return time, *columns_of(certifier.unknown(contacts))
        if is_new:  # each batch brings a fresh copy, which the certifier would take for a new state
            hand = latest
        return time, *columns_of(certifier.update(contacts, time, hand))

    return score


def _inputs(
    bag: Bag, topic: str, tracker: HandTracker | None
) -> Iterator[tuple[float, Contacts | str, HandState | None, bool]]:
    """Stamp, contacts or what is wrong with them, the hand's state, and whether that is new."""
    namespace = topic.rpartition("/")[0]
    listeners = {
        f"{namespace}/{name}": getattr(tracker, f"on_{name}") for name in HAND_TOPICS if tracker
    }
    decoder, sent = Decoder(), None
    for source, recorded_at, data in bag.messages({topic, *listeners}):
        time = 1e-9 * recorded_at
        try:
            if source != topic:
                listeners[source](decoder.message(data, bag.types[source]))
                continue
            cloud = decoder.cloud(data)
            hand = tracker.state(cloud.header.frame_id, time) if tracker else None
            time = cloud.header.stamp.sec + 1e-9 * cloud.header.stamp.nanosec or time
            yield time, decode_cloud(cloud, decoder.fields), hand, hand is not sent
            sent = hand
        except GraspCertError as error:
            if source == topic:
                yield time, str(error), None, False
