"""Our readers and writers, against rclpy's serialiser and rosbags'."""

import array
import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import PoseStamped, Vector3Stamped, WrenchStamped
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import JointState, PointCloud2, PointField
from std_msgs.msg import Header
from support.bags import STORE
from support.grasps import pinch

from grasp_cert import Certifier, Contacts, GraspCertError
from grasp_cert.core.contacts import FIELDS, OPTIONAL, REQUIRED
from grasp_cert.ros.loop import type_name
from grasp_cert.wire import cdr, from_bytes, to_bytes
from grasp_cert.wire.cloud import cloud_bytes, decode_cloud
from grasp_cert.wire.decode import decode_certificate, pose_values, status_values, wrench_values
from grasp_cert.wire.reading_certifier import ReadingCertifier

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
numbers = st.floats(allow_nan=False)
unsigned = st.integers(0, 2**32 - 1)
stamps = st.builds(Time, sec=st.integers(-(2**31), 2**31 - 1), nanosec=unsigned)
headers = st.builds(Header, stamp=stamps, frame_id=texts)
doubles = st.lists(numbers, max_size=5)
CERTIFIER = Certifier()


def plain(header):
    return cdr.Header(cdr.Stamp(header.stamp.sec, header.stamp.nanosec), header.frame_id)


def both_orders(message):
    """As rclpy writes it, and as a big-endian computer would."""
    big = STORE.serialize_cdr(for_rosbags(message), type_name(type(message)), little_endian=False)
    return serialize_message(message), bytes(big)


def for_rosbags(value):
    if hasattr(value, "get_fields_and_field_types"):
        fields = {name: getattr(value, name) for name in value.get_fields_and_field_types()}
        return STORE.types[type_name(type(value))](*map(for_rosbags, fields.values()))
    if isinstance(value, list):
        return list(map(for_rosbags, value))
    if isinstance(value, bytes):
        return value[0]
    return np.array(value) if isinstance(value, array.array) else value


@given(headers, st.lists(texts, max_size=5), doubles, doubles, doubles)
def test_joint_states(header, names, positions, speeds, efforts):
    sent = JointState(header=header, name=names, position=positions, effort=efforts)
    written = to_bytes.joint_bytes(plain(header), names, np.array(positions), efforts)
    assert deserialize_message(written, JointState) == sent
    sent.velocity = speeds
    for data in both_orders(sent):
        stamped, *lists = from_bytes.read_joint_state(data)
        assert stamped == plain(header)
        assert list(map(list, lists)) == [names, positions, speeds, efforts]


@given(headers, st.lists(numbers, min_size=7, max_size=7))
def test_poses_and_wrenches(header, values):
    row = np.array(values)
    pose = deserialize_message(to_bytes.pose_bytes(plain(header), row[:3], row[3:]), PoseStamped)
    wrench = deserialize_message(to_bytes.wrench_bytes(plain(header), row[:6]), WrenchStamped)
    assert pose.header == wrench.header == header
    poses = [pose, *map(from_bytes.read_pose, both_orders(pose))]
    assert [list(pose_values(each)) for each in poses] == [values] * 3
    wrenches = [wrench, *map(from_bytes.read_wrench, both_orders(wrench))]
    assert [list(wrench_values(each)) for each in wrenches] == [values[:6]] * 3


@given(stamps, texts, st.sets(st.sampled_from(OPTIONAL)), st.integers(0, 9))
def test_a_written_cloud(stamp, frame, optional, count):
    table = np.arange(1.0, count * len(FIELDS) + 1).reshape(count, len(FIELDS))
    table *= [name in REQUIRED or name in optional for name in FIELDS]
    contacts = Contacts(table, frozenset(optional), frame)
    cloud = deserialize_message(cloud_bytes(stamp, contacts), PointCloud2)
    assert cloud.header == Header(stamp=stamp, frame_id=frame)
    assert (cloud.height, cloud.is_dense, cloud.row_step) == (1, True, count * cloud.point_step)
    assert {field.name for field in cloud.fields} == {*REQUIRED, *optional}
    assert decode_cloud(cloud).table.tolist() == table.tolist()


@given(
    headers,
    st.lists(st.tuples(texts, unsigned, st.integers(0, 255), unsigned), max_size=4),
    st.tuples(unsigned, unsigned, st.booleans(), unsigned, unsigned),
    st.binary(max_size=20),
)
def test_any_cloud_is_read(header, fields, sizes, points):
    names = ("height", "width", "is_bigendian", "point_step", "row_step")
    described = [PointField(name=n, offset=o, datatype=d, count=c) for n, o, d, c in fields]
    sent = PointCloud2(
        header=header, fields=described, data=points, **dict(zip(names, sizes, strict=True))
    )
    for data in 2 * both_orders(sent):  # the second time, the fields are known
        assert from_bytes.read_cloud(data) == (
            plain(header), *sizes[:2], tuple(fields), *sizes[2:], points,
        )  # fmt: skip


@given(headers, st.tuples(texts, texts, texts), st.dictionaries(texts, texts, max_size=6), numbers)
def test_any_status_is_read(header, words, values, number):
    values |= {"not the grip force": "0", "the grip force": str(number)}
    pairs = [KeyValue(key=key, value=value) for key, value in values.items()]
    status = DiagnosticStatus(name=words[0], message=words[1], hardware_id=words[2], values=pairs)
    for data in both_orders(DiagnosticArray(header=header, status=[status, DiagnosticStatus()])):
        assert from_bytes.read_status(data) == (words[1], values)
        assert math.isnan(from_bytes.find_number(data, "not among the keys"))
        assert from_bytes.find_number(data, "the grip force") == number


@given(headers, st.lists(texts, min_size=2, max_size=2, unique=True), st.permutations(range(5)))
def test_a_run_of_certificates(header, fingers, order):
    writer = to_bytes.CertificateWriter(fingers)
    grasps = [pinch(), pinch(drag=(0, 1.45, 0)), pinch(30), pinch(0), pinch(mu=math.nan)]
    for index in order:
        sent = CERTIFIER.update(grasps[index])
        margin = deserialize_message(to_bytes.margin_bytes(plain(header), sent), Vector3Stamped)
        vector = margin.vector
        np.testing.assert_equal(
            (vector.x, vector.y, vector.z), (sent.margin, sent.stored_energy, sent.quality)
        )
        whole = deserialize_message(writer.write(plain(header), sent), DiagnosticArray)
        assert margin.header == whole.header == header
        assert (whole.status[0].name, whole.status[0].message) == (
            "grasp_certificate",
            sent.verdict,
        )
        values = status_values(whole)
        assert values["reason"] == sent.reason
        assert values["force_closure"] == str(int(sent.force_closure))
        assert values["unobserved"] == " ".join(sent.unobserved)
        assert values["momentary"] == values["tensions"] == ""
        assert values["load_factor"] == str(sent.load_factor)
        assert values[f"force/{fingers[1]}"] == str((*sent.finger_forces, 0, math.nan)[1])


def test_a_cut_off_cloud_or_certificate_is_unknown():
    cloud = cloud_bytes(cdr.stamp_at(1), pinch())
    clouds = ReadingCertifier(CERTIFIER, timeout=0.1)
    certificate, header = clouds.answer(cloud, 1.0)
    whole = to_bytes.CertificateWriter(["a", "b"]).write(header, certificate)
    assert decode_certificate(whole).verdict == "certified"
    assert {clouds.answer(cloud[:end], 1.0)[0].verdict for end in range(len(cloud))} == {"unknown"}
    padding = 3
    cuts = range(len(whole) - padding)
    assert {decode_certificate(whole[:end]).verdict for end in cuts} == {"unknown"}


@settings(max_examples=500)
@given(st.integers(0, 2**32 - 1))
def test_mangled_bytes_are_refused_or_read_but_never_crash(seed):
    rng = np.random.default_rng(seed)
    header = cdr.Header(cdr.stamp_at(1), "palm")

    def mangled(data):
        octets = np.frombuffer(data, np.uint8).copy()
        octets[rng.integers(len(octets), size=3)] = rng.choice([0, 1, 7, 128, 255], 3)
        return octets.tobytes()

    sound = CERTIFIER.update(pinch())
    cloud = mangled(cloud_bytes(header.stamp, pinch()))
    answer, _ = ReadingCertifier(CERTIFIER, timeout=0.1).answer(cloud, 1.0)
    heard = decode_certificate(mangled(to_bytes.CertificateWriter(["a"]).write(header, sound)))
    for certificate in (answer, heard):
        assert certificate.verdict == "unknown" or math.isfinite(certificate.grip_force)
    with contextlib.suppress(GraspCertError):
        joints = mangled(to_bytes.joint_bytes(header, ["a", "bc"], np.ones(2)))
        assert 8 * len(from_bytes.read_joint_state(joints).position) < len(joints)
