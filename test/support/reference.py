"""The manual's pages as the tests read them.

Run this file to rewrite the tables that end docs/reference/parameters.md.
"""

import re
import textwrap
from pathlib import Path

from grasp_cert import CertificateSettings
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.ros import node_settings as own

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ROOT / "docs" / "reference"
# A fence may be indented, as it is in a numbered step.
PYTHON_BLOCK = re.compile(r"^ *(`{3,}|~{3,}) *py[^\n]*\n(.*?)^ *\1", re.M | re.S | re.I)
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


def reference(name):
    return (REFERENCE / f"{name}.md").read_text(encoding="utf-8")


def first_column(text):
    """Everything in backticks in the first cells of the tables' rows, without their headings."""
    cells = re.findall(r"^\| (`.*?) \|.*\n(?!\|-)", text + "\n", re.M)
    return {name for cell in cells for name in re.findall("`(.*?)`", cell)}


def documented_topics():
    """Each topic and service, with its type. test/ros/test_reference.py holds them to the nodes."""
    section = reference("topics").split("## Topics and services")[1].split("\n## ")[0]
    return {
        (name, kind)
        for names, kind in re.findall(r"^\| (`.*?) \| (\S+) \|", section, re.M)
        for name in re.findall("`(.*?)`", names)
    }


def python_blocks(page, with_ros):
    """A page's Python blocks that import rclpy, or those that do not.

    Each starts with blank lines, so that a traceback gives the page's own line numbers.
    """
    text = page.read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, block.start(2)) + textwrap.dedent(block[2])
        for block in PYTHON_BLOCK.finditer(text)
        if bool(re.search(r"^ *(import|from) rclpy\b", block[2], re.M)) == with_ros
    ]


def pages_with_python(with_ros):
    """Their paths from the repository's root."""
    return [str(page.relative_to(ROOT)) for page in PAGES if python_blocks(page, with_ros)]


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
    page = REFERENCE / "parameters.md"
    page.write_text(
        page.read_text(encoding="utf-8").split("\n### certificate_node")[0] + parameter_tables(),
        encoding="utf-8",
    )
