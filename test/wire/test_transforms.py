"""Frames that tf joins to the palm. The truth is SciPy's."""

import numpy as np
import pytest
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation
from support.grasps import pinch

from grasp_cert import load_scene
from grasp_cert.wire.observer import Observer

TYPES = get_typestore(Stores.ROS2_JAZZY).types


def tf(parent, child, time, position, turn):
    stamp = TYPES["builtin_interfaces/msg/Time"](int(time), round(time % 1 * 1e9))
    moved = TYPES["geometry_msgs/msg/Transform"](
        TYPES["geometry_msgs/msg/Vector3"](*position),
        TYPES["geometry_msgs/msg/Quaternion"](*turn.as_quat()),
    )
    stamped = TYPES["geometry_msgs/msg/TransformStamped"](
        TYPES["std_msgs/msg/Header"](stamp, parent), child, moved
    )
    return TYPES["tf2_msgs/msg/TFMessage"]([stamped])


def palm_at(time):
    return np.array([0.5, 0.1, -0.3]) * time, Rotation.from_rotvec(np.array([1.0, 2, 0.5]) * time)


CAMERA = np.array([1.0, 0, 2]), Rotation.from_euler("xyz", [0.3, -1, 2])


@pytest.fixture
def observer():
    observer = Observer(scene=load_scene("arm"))
    observer.on_tf_static(tf("base", "camera", 0, *CAMERA))
    for time in np.arange(5, 5.1, 0.02):
        observer.on_tf(tf("base", "left/palm", time, *palm_at(time)))
    return observer


@pytest.mark.parametrize("time", [5.03, 5.11], ids=["between two samples", "ahead of the last"])
def test_a_cloud_in_any_connected_frame_is_placed_at_its_own_time(observer, time):
    seen = observer.observe(pinch(frame="camera"), time)
    position, turn = palm_at(time)
    assert seen.pose_frame == "palm"
    assert seen.frame_pose[:3] == pytest.approx(turn.inv().apply(CAMERA[0] - position))
    found = Rotation.from_quat(np.roll(seen.frame_pose[3:], -1))
    assert (found.inv() * turn.inv() * CAMERA[1]).magnitude() == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(("frame", "time"), [("camera", 5.3), ("moon", 5.05)])
def test_a_stale_or_broken_chain_places_nothing(observer, frame, time):
    assert observer.observe(pinch(frame=frame), time).frame_pose is None


def test_of_two_palms_the_one_beside_the_cloud_is_meant(observer):
    observer.on_tf_static(tf("base", "right/palm", 0, [0, 0, 0], Rotation.identity()))
    observer.on_tf_static(tf("base", "right/pad", 0, [0, 0, 1.0], Rotation.identity()))
    assert observer.observe(pinch(frame="right/pad"), 5.05).frame_pose[:3] == [0, 0, 1]
    assert observer.observe(pinch(frame="camera"), 5.05).frame_pose is None
