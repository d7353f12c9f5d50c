"""Bags written by rosbags itself, as another program would."""

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.to_bytes import wrench_bytes

STORE = get_typestore(Stores.ROS2_JAZZY)
WRENCH = "geometry_msgs/msg/WrenchStamped"
CLOUD = "sensor_msgs/msg/PointCloud2"


def cloud_of(contacts, seconds=0.0):
    cloud = STORE.deserialize_cdr(cloud_bytes(stamp_at(round(seconds * 1e9)), contacts), CLOUD)
    cloud.data = np.array(cloud.data)
    return cloud


def write_bag(path, ticks, storage="MCAP", topics=("/left/contact_wrenches",), loads=None):
    """`loads` are the forces to declare, by the tick that they come before."""
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        connections = [writer.add_connection(topic, CLOUD, typestore=STORE) for topic in topics]
        if loads:
            declared = writer.add_connection("/left/expected_load", WRENCH, typestore=STORE)
        for tick, contacts in enumerate(ticks):
            if tick in (loads or ()):
                header, load = Header(stamp_at(0), ""), np.r_[loads[tick], 0.0, 0.0, 0.0]
                writer.write(declared, 10**9 + 2_000_000 * tick - 1, wrench_bytes(header, load))
            for connection in connections:
                writer.write(
                    connection,
                    10**9 + 2_000_000 * tick,
                    STORE.serialize_cdr(cloud_of(contacts, 1 + 0.002 * tick), CLOUD),
                )
    return path


def write_skin_bag(path, ticks, joints):
    """Each tick's readings by skin, at 60 Hz, each after a joint state."""
    kinds = STORE.types
    array, state = "std_msgs/msg/Float32MultiArray", "sensor_msgs/msg/JointState"
    header = kinds["std_msgs/msg/Header"](kinds["builtin_interfaces/msg/Time"](0, 0), "")
    angles = kinds[state](header, list(joints), np.array([*joints.values()]), *np.zeros((2, 0)))
    layout = kinds["std_msgs/msg/MultiArrayLayout"]([], 0)
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        states = writer.add_connection("/hand/joint_states", state, typestore=STORE)
        skins = {
            name: writer.add_connection(f"/hand/skins/{name}", array, typestore=STORE)
            for name in ticks[0]
        }
        for tick, readings in enumerate(ticks):
            time = 10**9 + tick * 16_666_667
            writer.write(states, time, STORE.serialize_cdr(angles, state))
            for name, counts in readings.items():
                message = kinds[array](layout, counts.astype(np.float32))
                writer.write(skins[name], time + 1, STORE.serialize_cdr(message, array))
    return path
