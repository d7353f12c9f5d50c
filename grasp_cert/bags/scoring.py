"""The certificate over a recording."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from grasp_cert.bags.decoder import CLOUD, decode
from grasp_cert.bags.reader import Bag, description
from grasp_cert.bags.second_core import SecondCore
from grasp_cert.bags.writer import SETTINGS_TOPIC, TEXT
from grasp_cert.certificate.certifier import Certifier
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.observation import Observation
from grasp_cert.files.hand_file import HandConfig, current_sensing, load_description, load_hand
from grasp_cert.files.scene import Scene, load_scene
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import expected_load, seconds
from grasp_cert.wire.gazebo import GazeboContacts
from grasp_cert.wire.observer import Observer
from grasp_cert.wire.skin_topics import SkinTopics

EFFORTS = "servo_efforts"
JOINTS = "sensor_msgs/msg/JointState"
WRENCH = "geometry_msgs/msg/WrenchStamped"
HAND_TOPICS = ("joint_states", "tendon_state", "object_pose", "tf", "tf_static")
# Text says what is wrong with a reading, and a tuple holds the arguments of `expect`.
Input = Observation | str | CertificateSettings | tuple[Any, ...]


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
    unobserved: str  # its words, parted by spaces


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
        has_efforts = any(count and name.endswith(EFFORTS) for name, count in bag.counts.items())
        advice = f"; to score its {EFFORTS}, pass the hand file as --scene" if has_efforts else ""
        raise GraspCertError(f"the bag holds no message on {matches[0]}{advice}")
    return matches[0]


def efforts_topic(bag: Bag, wanted: str) -> str:
    """The named topic, or else the only `servo_efforts` in any namespace."""
    ending = "/" + (wanted.lstrip("/") or EFFORTS)
    held = [name for name, kind in bag.types.items() if kind == JOINTS and bag.counts.get(name)]
    matches = [ending] if ending in held else [name for name in held if f"/{name}".endswith(ending)]
    if len(matches) != 1:
        raise GraspCertError(
            f"a hand that feels by current needs one topic {ending[1:]}; "
            f"pass --topic with one of: {', '.join(held) or '(none)'}"
        )
    return matches[0]


class Scoring(NamedTuple):
    source: str  # the topics that are read, in words
    expected: int  # scores
    scores: Iterator[Score]


def score_bag(
    bag: Bag, topic: str, scene: str, changes: Mapping[str, Any], joints: bool
) -> Scoring:
    """A score for each cloud, each set of the servos' efforts, or each set of the skins' readings.

    `scene` may be a hand file. Without it, the bag's own record of its settings applies.
    """
    recorded = {} if scene else bag.recorded_with(_namespace_of(bag, topic))
    described = load_description(scene) if scene else _as_recorded(recorded, joints)
    pipeline = Pipeline(described) if described else None
    defaults = pipeline.scene.certificate_settings() if pipeline else CertificateSettings()
    settings = defaults.updated(recorded.get("certificate", {}) | dict(changes))
    by_current = current_sensing(described) is not None
    joints = joints and recorded.get("joints", True) and not by_current
    hand = pipeline.scene if pipeline and joints else None
    skins = _skin_topics(bag, hand) if hand and not topic else {}
    topics = list(skins)
    if hand and GazeboContacts(hand).topics:
        topics = list(_held_topics(bag, [topic or "joint_states"]))
    topics = topics or [efforts_topic(bag, topic) if by_current else contacts_topic(bag, topic)]
    certifying = SecondCore(
        lambda: _scorer(pipeline.certifier(settings, joints) if pipeline else Certifier(settings))
    )

    def later_settings(text: str) -> CertificateSettings | None:
        later = {} if scene else description(text).get("certificate")
        return settings.updated(later | dict(changes)) if later else None

    inputs = _inputs(bag, topics[0], skins, hand, later_settings)
    expected = min(bag.counts[name] for name in topics)
    return Scoring(
        ", ".join(topics), expected, map(Score._make, filter(None, certifying.starmap(inputs)))
    )


def _as_recorded(recorded: Mapping[str, Any], joints: bool) -> Scene | HandConfig | None:
    """The hand or the scene that a bag names. Without `joints`, a scene adds nothing to its settings."""
    source = recorded.get("scene_keys") or recorded.get("scene")
    if recorded.get("hand_keys"):
        return load_hand(recorded["hand_keys"])
    return load_scene(source) if source and joints else None


def _namespace_of(bag: Bag, topic: str) -> str:
    """That in which the recorder ran."""
    own = [name.rpartition("/")[0] for name in bag.types if name.endswith(f"/{SETTINGS_TOPIC}")]
    return next((each for each in own if topic.startswith(f"{each}/")), own[0] if own else "")


def skin_readings(bag: Bag, scene: Scene) -> Iterator[Observation]:
    """Each whole set of the scene's skins' readings, with the joints of its time."""
    if not (skins := _skin_topics(bag, scene)):
        raise GraspCertError("the bag holds no topic of a skin of this scene")
    inputs = _inputs(bag, next(iter(skins)), skins, scene, lambda _: None)
    return (seen for _, seen, _ in inputs if isinstance(seen, Observation))


def _skin_topics(bag: Bag, scene: Scene) -> dict[str, str]:
    return _held_topics(bag, SkinTopics(scene.skins).types)


def _held_topics(bag: Bag, names: Iterable[str]) -> dict[str, str]:
    """Each of these names, by the topic that the bag has for it. Empty if it holds none of them."""
    held = [topic for topic, count in bag.counts.items() if count]
    found = {
        name: [name] if name in held else [each for each in held if f"/{each}".endswith(f"/{name}")]
        for name in names
    }
    if not any(found.values()):
        return {}
    for name, topics in found.items():
        if len(topics) != 1:
            raise GraspCertError(f"the bag must hold one topic {name}, and it holds {len(topics)}")
    return {topics[0]: name for name, topics in found.items()}


def _hands_namespace(bag: Bag, topic: str, skins: Mapping[str, str]) -> str:
    """That of the hand's other topics. A driver's own topic may lie outside it."""
    if not skins:
        return topic.rpartition("/")[0]
    if not skins[topic].startswith("/"):
        return topic.removesuffix(skins[topic]).rstrip("/")
    joints = sorted((name for name in bag.types if name.endswith("/joint_states")), key=len)
    return _namespace_of(bag, topic) or (joints[0].rpartition("/")[0] if joints else "")


def _decoded(bag: Bag, topic: str, data: bytes) -> Any:
    kind = bag.types[topic]
    return decode(data, kind, bag.definitions.get(kind, ""))


def _scorer(certifier: Certifier) -> Callable[..., tuple[Any, ...]]:
    columns_of = attrgetter(*Score._fields[1:-1])

    def score(time: float, seen: Input, gate: GateState | None) -> tuple[Any, ...]:
        if isinstance(seen, CertificateSettings):
            if seen != certifier.settings:
                certifier.settings = seen
            return ()
        if isinstance(seen, tuple):
            with contextlib.suppress(GraspCertError):  # the node refused it too
                certifier.expect(*seen)
            return ()
        certificate = (
            certifier.unknown(seen) if isinstance(seen, str) else certifier.observe(seen, gate)
        )
        return time, *columns_of(certificate), " ".join(certificate.unobserved)

    return score


def _inputs(
    bag: Bag,
    topic: str,
    skins: Mapping[str, str],
    hand: Scene | None,
    later_settings: Callable[[str], CertificateSettings | None],
) -> Iterator[tuple[float, Input, GateState | None]]:
    """For each reading, declared load or change of settings: its time, itself, and the gate's state."""
    namespace = _hands_namespace(bag, topic, skins)
    observer = Observer(hand)
    listeners = {
        f"{namespace}/{name}": getattr(observer, f"on_{name}")
        for name in ("gripper_state", "sensor_counts", *(HAND_TOPICS if hand else ()))
    }
    if hand:  # tf is usually global
        listeners |= {"/tf": observer.on_tf, "/tf_static": observer.on_tf_static}
    listeners.pop(topic, None)
    gazebo = {held: name for name in observer.gazebo.topics for held in _held_topics(bag, [name])}
    changes = f"{namespace}/{SETTINGS_TOPIC}"
    loads = f"{namespace}/expected_load"
    for source, recorded_at, data in bag.messages(
        {topic, changes, loads, *skins, *gazebo, *listeners}
    ):
        time = 1e-9 * recorded_at
        try:
            if source in listeners:
                listeners[source](decode(data, bag.types[source]))
            elif source == changes:
                if settings := later_settings(decode(data, TEXT).data):
                    yield time, settings, None
            elif source == loads:
                yield time, expected_load(decode(data, WRENCH)), None
            elif source in gazebo:
                observer.gazebo.take(gazebo[source], _decoded(bag, source, data), time)
            elif observer.gazebo.topics:
                observation = observer.on_gazebo_joints(decode(data, JOINTS), time)
                yield observation.time, observation, observer.gate
            elif skins:
                message = _decoded(bag, source, data)
                if whole := observer.on_skin(skins[source], message, time):
                    yield time, whole, observer.gate
            elif bag.types[source] == JOINTS:
                observation = observer.on_servo_efforts(decode(data, JOINTS), time)
                yield observation.time, observation, observer.gate
            else:
                cloud = decode(data, CLOUD)
                time = seconds(cloud.header) or time
                observation = observer.observe(decode_cloud(cloud), time)
                yield time, observation, observer.gate
        except GraspCertError as error:
            if source not in listeners:
                yield time, str(error), None
