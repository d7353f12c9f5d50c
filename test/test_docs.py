"""The docs against the code."""

import dataclasses
import re

import pytest
import typer
from support.commands import ROOT
from support.reference import parameter_tables

import grasp_cert
from grasp_cert.cli.main import app
from grasp_cert.control import states

REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def test_the_api_page_lists_exactly_the_public_names():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page, re.M)
    documented = {name for row in rows for name in re.findall(r"(?:^|, )`([A-Za-z]\w*)", row)}
    assert documented == set(grasp_cert.__all__)


def test_the_reference_lists_exactly_the_certificates_values():
    section = REFERENCE.split("## Certificate values")[1].split("\n## ")[0]
    documented = {
        name
        for row in re.findall(r"^\| (`.*?) \|", section, re.M)
        for name in re.findall("`(.*?)`", row)
    }
    assert documented == {field.name for field in dataclasses.fields(grasp_cert.Certificate)}


def test_the_reference_lists_exactly_the_commands_and_flags():
    for name, command in typer.main.get_command(app).commands.items():
        (row,) = re.findall(rf"^\| `grasp-cert {name}\b.*", REFERENCE, re.M)
        flags = {flag.replace("--no-", "--") for flag in re.findall(r"--[\w-]+", row)}
        assert flags == {
            option
            for parameter in command.params
            for option in parameter.opts
            if option.startswith("--")
        }


def test_the_reference_lists_exactly_the_parameters():
    assert REFERENCE.endswith(parameter_tables()), "run `python test/support/reference.py`"


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/sensors.md"])
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert examples
    for code in examples:
        compiled = compile(code, page, "exec")
        if "rclpy" not in code and "robotiq" not in code:
            exec(compiled, {})


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_gates_diagrams_have_exactly_the_tables_transitions():
    page = (ROOT / "docs" / "gate.md").read_text(encoding="utf-8")
    grip, motion = (
        set(re.findall(r"(\w+) --> (\w+)", diagram.replace("doubt", "in_doubt")))
        for diagram in re.findall(r"```mermaid\n(.*?)```", page, re.S)
    )

    def arrows(table, is_drawn=lambda start, event: True):
        pairs = ((start, end) for (start, event), end in table.items() if is_drawn(start, event))
        return {(start.name.lower(), end.name.lower()) for start, end in pairs if start is not end}

    from_anywhere = (*states.REQUESTS, states.Event.STOP)  # the text says so
    assert grip == arrows(states.NEXT_GRIP)
    assert motion == arrows(
        states.NEXT_MOTION,
        lambda start, event: start.name == "RESTING" or event not in from_anywhere,
    )
