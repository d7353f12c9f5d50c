"""`markers` for rviz: forces, cones and the verdict. It costs nothing until someone subscribes."""

import textwrap
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.contacts import OBJECT_FRAME, frame_name
from grasp_cert.ros.loop import Feed, LoopNode
from grasp_cert.view.glyphs import contact_lines
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import pose_values

LINE_WIDTH = 0.0005  # m
TEXT_HEIGHT = 0.012  # m
TEXT_ABOVE = 0.09  # m
TEXT_COLUMNS = 40
LIFETIME = Duration(sec=1)  # so that rviz shows nothing once this node has gone


class MarkerPublisher:
    def __init__(self, node: LoopNode, default_mu: float) -> None:
        self._node = node
        self._mu = default_mu
        self._publisher = node.create_publisher(MarkerArray, "markers", 1)
        self._clouds: Feed | None = None
        self._lines = Marker(header=Header(frame_id="world"), ns="contacts", action=Marker.DELETE)

    def publish(self, certificate: Certificate, object_pose: Any) -> None:
        if not self._publisher.get_subscription_count():
            return
        self._clouds = self._clouds or self._node.feed(
            PointCloud2, "contact_wrenches", self._on_cloud, wake=False
        )
        if not self._clouds.drain() and certificate.verdict is Verdict.UNKNOWN:
            self._lines.action = Marker.DELETE
        x, y, z, w, i, j, k = pose_values(object_pose)
        if frame_name(self._lines.header.frame_id) == OBJECT_FRAME:  # tf may lack that frame
            self._lines.header.frame_id = "world"
            self._lines.pose = Pose(
                position=Point(x=x, y=y, z=z), orientation=Quaternion(w=w, x=i, y=j, z=k)
            )
        lines = [certificate.verdict, f"({certificate.basis or certificate.reason})"]
        lines += textwrap.wrap(certificate.assumptions, TEXT_COLUMNS)
        verdict = Marker(
            header=Header(frame_id="world"),
            ns="verdict",
            lifetime=LIFETIME,
            type=Marker.TEXT_VIEW_FACING,
            pose=Pose(position=Point(x=x, y=y, z=z + TEXT_ABOVE)),
            scale=Vector3(z=TEXT_HEIGHT),
            color=ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0),
            text="\n".join(lines),
        )
        self._publisher.publish(MarkerArray(markers=[self._lines, verdict]))

    def _on_cloud(self, cloud: PointCloud2) -> None:
        segments, colours = contact_lines(decode_cloud(cloud), self._mu)
        self._lines = Marker(
            header=Header(frame_id=cloud.header.frame_id),
            ns="contacts",
            lifetime=LIFETIME,
            type=Marker.LINE_LIST,
            action=Marker.ADD if len(segments) else Marker.DELETE,
            scale=Vector3(x=LINE_WIDTH),
            color=ColorRGBA(a=1.0),
            points=[Point(x=x, y=y, z=z) for x, y, z in segments.reshape(-1, 3).tolist()],
            colors=[
                ColorRGBA(r=r, g=g, b=b, a=1.0)
                for r, g, b in np.repeat(colours, 2, axis=0).tolist()
            ],
        )
