"""The parameter tables that end docs/reference.md. Run this file to rewrite them."""

from pathlib import Path

from grasp_cert import CertificateSettings
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.ros import node_settings as own

NODES = {
    "certificate_node": [own.CertificateNodeSettings, CertificateSettings],
    "gripper_node": [own.GripperNodeSettings, GateSettings],
    "sim_node": [own.SimNodeSettings],
    "servo_bridge_node, emulator_node": [own.BridgeNodeSettings],
    "emulator_node alone": [own.EmulatedObject],
    "teleop_node": [own.TeleopNodeSettings],
    "position_bridge_node": [own.PositionBridgeSettings],
    "action_bridge_node": [own.SceneChoice],
    "fingertip_node": [own.HandChoice],
    "console_node": [own.ConsoleNodeSettings],
    "view_node": [own.ViewNodeSettings],
    "recorder_node": [own.RecorderNodeSettings],
    "Every node": [own.ProcessSettings],
}


def parameter_tables():
    lines = []
    for node, groups in NODES.items():
        lines += [
            "",
            f"### {node}",
            "",
            "| Parameter | Default | Allowed | Meaning |",
            "|---|---|---|---|",
        ]
        for name, default, spec in (entry for group in groups for entry in group.specs()):
            lines.append(
                f"| `{name}` | {str(default).lower()} | {spec.allowed()} | {spec.description} |"
            )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    page.write_text(
        page.read_text(encoding="utf-8").split("\n### certificate_node")[0] + parameter_tables(),
        encoding="utf-8",
    )
