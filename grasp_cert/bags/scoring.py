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
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.observation import Observation
from grasp_cert.files.scene import Scene, load_scene
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import seconds
from grasp_cert.wire.observer import Observer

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
    hand = loaded if joints else None
    certifying = SecondCore(lambda: _scorer(settings, hand))
    return map(Score._make, certifying.starmap(_inputs(bag, topic, follow_hand=bool(hand))))


def _scorer(settings: CertificateSettings, scene: Scene | None) -> Callable[..., tuple[Any, ...]]:
    certifier = Certifier(settings, scene)
    columns_of = attrgetter(*Score._fields[1:])

    def score(time: float, seen: Observation | str, repositioning: bool) -> tuple[Any, ...]:
        if isinstance(seen, str):
            return time, *columns_of(certifier.unknown(seen))
        return time, *columns_of(certifier.observe(seen, repositioning))

    return score


def _inputs(
    bag: Bag, topic: str, follow_hand: bool
) -> Iterator[tuple[float, Observation | str, bool]]:
    """For each cloud: its time, its observation or what is wrong with it, and `repositioning`."""
    namespace = topic.rpartition("/")[0]
    observer = Observer()
    listeners = {
        f"{namespace}/{name}": getattr(observer, f"on_{name}")
        for name in (HAND_TOPICS if follow_hand else ())
    }
    decoder = Decoder()
    for source, recorded_at, data in bag.messages({topic, *listeners}):
        time = 1e-9 * recorded_at
        try:
            if source != topic:
                listeners[source](decoder.message(data, bag.types[source]))
                continue
            cloud = decoder.cloud(data)
            time = seconds(cloud.header) or time
            observation = observer.observe(decode_cloud(cloud, decoder.fields), time)
            yield time, observation, observer.repositioning
        except GraspCertError as error:
            if source == topic:
                yield time, str(error), False
