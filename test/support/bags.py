"""Bags written by rosbags itself, as another program would."""

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from grasp_cert.wire.cloud import field_list, pack, written_layout

STORE = get_typestore(Stores.ROS2_JAZZY)
CLOUD = "sensor_msgs/msg/PointCloud2"


def cloud_of(contacts, seconds=0.0):
    kinds, step = STORE.types, written_layout(contacts.given).point.itemsize
    stamp = kinds["builtin_interfaces/msg/Time"](*divmod(round(seconds * 1e9), 10**9))
    fields = [kinds["sensor_msgs/msg/PointField"](**field) for field in field_list(contacts.given)]
    header, data = (
        kinds["std_msgs/msg/Header"](stamp, contacts.frame),
        np.frombuffer(pack(contacts), np.uint8),
    )
    return kinds[CLOUD](
        header, 1, len(contacts), fields, False, step, step * len(contacts), data, True
    )


def write_bag(path, ticks, storage="MCAP", topics=("/left/contact_wrenches",)):
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        connections = [writer.add_connection(topic, CLOUD, typestore=STORE) for topic in topics]
        for tick, contacts in enumerate(ticks):
            for connection in connections:
                writer.write(
                    connection,
                    10**9 + 2_000_000 * tick,
                    STORE.serialize_cdr(cloud_of(contacts, 1 + 0.002 * tick), CLOUD),
                )
    return path
