"""Our objects through real message classes and back. No node runs."""

import dataclasses

import pytest

pytest.importorskip("sensor_msgs", reason="needs ROS 2: sensor_msgs")

from sensor_msgs.msg import JointState
from support.grasps import pinch

from grasp_cert import Certifier
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.decode import decode_certificate, decode_gate_state
from grasp_cert.wire.encode import gate_status, status_message
from grasp_cert.wire.observer import Observer
from grasp_cert.wire.reading_certifier import ReadingCertifier
from grasp_cert.wire.to_bytes import CertificateWriter


def test_a_certificate_and_a_gate_state_come_back_whole():
    sent = Certifier().update(pinch(drag=(0, 1.45, 0)))
    received = decode_certificate(CertificateWriter(["a", "b"]).write(Header(stamp_at(0)), sent))
    assert received.limited_by == "friction"
    assert received == dataclasses.replace(sent, finger_forces=(3, 3), finger_advances=(0, 0))
    state = GateState(Action.LIMITED, "why", True, Outcome.HELD, is_open=False)
    assert (
        decode_gate_state(status_message(Header(stamp_at(0)), "gate", gate_status(state))) == state
    )


def test_silence_is_unknown_once_the_timeout_has_passed():
    clouds = ReadingCertifier(Certifier(), timeout=0.1)
    assert clouds.answer(cloud_bytes(stamp_at(1), pinch()), 5.0)[0].verdict == "certified"
    assert clouds.answer_silence(5.09) is None
    assert clouds.answer_silence(5.11).verdict == "unknown"


def test_joints_are_merged_by_name_and_each_goes_stale_by_itself():
    observer = Observer()
    observer.on_joint_states(JointState(name=["elbow", "thumb"], position=[1.0, 2.0]))
    observer.on_joint_states(JointState(name=["index"], position=[3.0]))
    assert observer.observe(pinch(), 1.0).joints == {"elbow": 1, "thumb": 2, "index": 3}
    assert observer.observe(pinch(), 1.05).joints_time == 1.0
    observer.on_joint_states(JointState(name=["elbow"], position=[4.0]))
    assert observer.observe(pinch(), 1.2).joints == {"elbow": 4}
