"""certificate_node and gripper_node in one process, which spares each command a hop over DDS."""

from grasp_cert.ros.nodes.certificate_node import CertificateNode
from grasp_cert.ros.nodes.gripper_node import GripperNode


def create() -> CertificateNode:
    certificates = CertificateNode()
    certificates.hand_over = GripperNode(beside=certificates).take_certificate
    return certificates
