"""A skin's raw numbers, through the real certificate node."""

import json

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point32, PolygonStamped
from rclpy.qos import qos_profile_sensor_data
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import Int32MultiArray
from support.commands import grasp_cert
from support.ros import wait_for
from support.skins import OPEN, TOUCHING, readings, skin_keys

from grasp_cert import GraspCertError
from grasp_cert.ros.message_types import definitions
from grasp_cert.wire.cloud import decode_cloud


def test_a_skin_is_zeroed_by_the_service_certified_and_missed_when_it_falls_silent(graph, tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps(skin_keys(zero="tare", message="Int32")))
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.watch(PointCloud2, "skin_contacts")
    graph.start("certificate_node", scene=str(scene), timeout=2.0)

    def sending(force, skins=("left", "right")):
        def send():
            joints = TOUCHING if force else OPEN
            angles = JointState(name=list(joints), position=list(joints.values()))
            graph.publish("joint_states", angles)
            for name in skins:
                counts = readings(force, zero=16000)[name].astype(int).tolist()
                graph.publish(
                    f"skins/{name}", Int32MultiArray(data=counts), qos_profile_sensor_data
                )

        return send

    def wait_for_reason(words, meanwhile):
        wait_for(
            lambda: words in graph.status("grasp_certificate")[1].get("reason", ""),
            lambda: f"{words}, not {graph.status('grasp_certificate')}",
            meanwhile=meanwhile,
        )

    wait_for_reason("no zero yet", sending(4))
    assert "holding" in graph.call("tare").message
    wait_for(lambda: graph.call("tare").success, "a tare", meanwhile=sending(0))
    graph.wait_for_values("grasp_certificate", "no_contact", meanwhile=sending(0))
    values = graph.wait_for_values("grasp_certificate", "certified", meanwhile=sending(4))
    assert (float(values["grip_force"]), values["unobserved"]) == (pytest.approx(4), "friction")
    assert "holding" in graph.call("tare").message
    patches = wait_for(lambda: decode_cloud(graph.seen["skin_contacts"][-1]), "the patches")
    assert patches.finger_wrench(0)[:3] == pytest.approx([4, 0, 0])
    wait_for_reason("no reading is arriving on skins/right", sending(4, ["left"]))


def test_a_drivers_own_message_is_certified_recorded_and_scored(graph, tmp_path):
    source = {"topic": "pads", "type": "geometry_msgs/PolygonStamped"}
    keys = skin_keys(**source)
    keys["skins"]["left"]["field"] = "polygon.points[:16].x,y,z"
    keys["skins"]["right"]["field"] = "polygon.points[16:].x,y,z"
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps(keys))
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start("certificate_node", scene=str(scene), timeout=2.0)
    graph.start("recorder_node", scene=str(scene), folder=str(tmp_path / "bag"))
    pads = PolygonStamped()
    pads.polygon.points = [Point32(z=250.0)] * 32

    def send():
        graph.publish(
            "joint_states", JointState(name=list(TOUCHING), position=[*TOUCHING.values()])
        )
        graph.publish("pads", pads)

    values = graph.wait_for_values("grasp_certificate", "certified", meanwhile=send)
    assert float(values["grip_force"]) == pytest.approx(4)
    wait_for(
        lambda: "certified" in grasp_cert("score", tmp_path / "bag").stdout,
        "the recording",
        meanwhile=send,
    )


def test_a_types_definition_is_written_as_its_msg_file_has_it():
    store = get_typestore(Stores.ROS2_JAZZY)
    for kind in (
        "sensor_msgs/msg/Imu",
        "sensor_msgs/msg/PointCloud2",
        "diagnostic_msgs/msg/DiagnosticArray",
    ):
        for name, text in definitions(kind).items():
            assert get_types_from_msg(text, name)[name][1] == store.fielddefs[name][1]
    with pytest.raises(GraspCertError, match="not installed"):
        definitions("xela/msg/SensStream")
