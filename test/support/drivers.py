"""Bags of messages that are laid out as public tactile drivers lay theirs out."""

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

# Only the fields that matter here, and one before them that does not.
DEFINITIONS = {
    "xela/msg/Taxel": "uint16 x\nuint16 y\nuint16 z",
    "xela/msg/Sensor": "string model\nTaxel[] taxels",
    "xela/msg/SensStream": "Sensor[] sensors",
    "contactile/msg/Pillar": "int32 id\nfloat32 fx\nfloat32 fy\nfloat32 fz",
    "contactile/msg/SensorState": "Pillar[] pillars",
    "paxini/msg/Taxel": "geometry_msgs/Vector3 force",
    "paxini/msg/TactileSensor": "Taxel[] taxels",
    "robotiq/msg/Taxels": "uint16[28] values",
    "robotiq/msg/StaticData": "Taxels[2] taxels",
    "ros_gz_interfaces/msg/Entity": "uint64 id\nstring name",
    "ros_gz_interfaces/msg/JointWrench": "geometry_msgs/Wrench body_1_wrench",
    "ros_gz_interfaces/msg/Contact": "Entity collision1\nEntity collision2\n"
    "geometry_msgs/Vector3[] positions\ngeometry_msgs/Vector3[] normals\nJointWrench[] wrenches",
    "ros_gz_interfaces/msg/Contacts": "Contact[] contacts",
}
STORE = get_typestore(Stores.ROS2_JAZZY)
for kind, text in DEFINITIONS.items():
    STORE.register(get_types_from_msg(text, kind))


def message(kind, *values):
    return STORE.types[kind.replace("/", "/msg/")](*values)


def vector(values):
    return message("geometry_msgs/Vector3", *map(float, values))


def header():
    return message("std_msgs/Header", message("builtin_interfaces/Time", 0, 0), "")


def wrench(force, torque=(0, 0, 0)):
    return message("geometry_msgs/Wrench", vector(force), vector(torque))


def multi_array(numbers):
    layout = message("std_msgs/MultiArrayLayout", [], 0)
    return message("std_msgs/Float32MultiArray", layout, np.ravel(numbers).astype(np.float32))


def write_driver_bag(path, ticks):
    """Each tick is the messages by topic and the joints by name, at 50 Hz."""
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        connections = {}
        for tick, (messages, joints) in enumerate(ticks):
            angles = list(joints), np.array([*joints.values()]), *np.zeros((2, 0))
            states = {"/joint_states": message("sensor_msgs/JointState", header(), *angles)}
            for order, (topic, each) in enumerate((states | messages).items()):
                kind = each.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
                time = 10**9 + tick * 20_000_000 + order
                writer.write(connections[topic], time, STORE.serialize_cdr(each, kind))
    return path
