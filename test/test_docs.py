"""The docs against the code."""

import dataclasses
import re
import typing

import pytest
import typer
from pydantic import BaseModel
from support.commands import ROOT
from support.reference import (
    PAGES,
    first_column,
    pages_with_python,
    parameter_tables,
    python_blocks,
    reference,
)

import grasp_cert
from grasp_cert.bags.scoring import Score
from grasp_cert.cli.main import app
from grasp_cert.control import states
from grasp_cert.core.contacts import FIELDS
from grasp_cert.core.gate_state import Action
from grasp_cert.files.grasp_file import GraspFile
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.ros.node_settings import SETTINGS_OF


def section(page, heading):
    return reference(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def test_the_python_reference_shows_exactly_the_public_names():
    page = reference("python")
    assert sorted(re.findall(r"^::: grasp_cert\.(.*)", page, re.M)) == sorted(grasp_cert.__all__)
    assert first_column(page) == set(grasp_cert.__all__)


def test_the_reference_lists_exactly_the_certificates_values():
    documented = first_column(reference("certificate").split("\n## On the topic")[0])
    assert documented == {field.name for field in dataclasses.fields(grasp_cert.Certificate)}


def test_the_reference_lists_exactly_the_commands_and_flags():
    sections = re.findall(
        r"^### `grasp-cert ([\w-]+)(.*?)(?=^#)", reference("commands"), re.M | re.S
    )
    documented = {
        name: {
            flag.split()[0].replace("--no-", "--")
            for flag in first_column(text)
            if flag.startswith("--")
        }
        for name, text in sections
    }
    assert documented == {
        name: {option for each in command.params for option in each.opts if option.startswith("--")}
        for name, command in typer.main.get_command(app).commands.items()
    }


def test_the_reference_lists_exactly_the_parameters():
    assert reference("parameters").endswith(parameter_tables()), (
        "run `python test/support/reference.py`"
    )


@pytest.mark.parametrize(
    ("page", "heading", "names"),
    [
        ("commands", "Nodes", [*SETTINGS_OF, "composed_node"]),
        ("topics", "Contact fields", FIELDS),
        ("topics", "The gate's state", [*Action, "reason", "outcome", "repositioning", "open"]),
        ("recordings", "What `score` reports", Score._fields),
    ],
)
def test_a_table_of_the_reference_lists_exactly_the_codes_names(page, heading, names):
    assert first_column(section(page, heading)) == set(map(str, names))


def keys_within(kind):
    """The names of a model's or a dataclass's fields, and of those of every one inside it."""
    if arguments := typing.get_args(kind):
        return set().union(*map(keys_within, arguments))
    inner = {}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        inner = {field.name: field.type for field in dataclasses.fields(kind)}
    elif isinstance(kind, type) and issubclass(kind, BaseModel):
        inner = {name: field.annotation for name, field in kind.model_fields.items()}
    return set(inner).union(*map(keys_within, inner.values()))


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        ("scene-file", grasp_cert.Scene),
        ("hand-file", HandConfig),
        ("grasp-file", GraspFile),
        ("grasp-file", grasp_cert.GraspReport),
    ],
)
def test_the_reference_names_every_key_of_a_file(page, kind):
    assert keys_within(kind) - set(re.findall(r"[`.](\w+)`", reference(page))) == set()


@pytest.mark.parametrize("page", pages_with_python(with_ros=False))
def test_the_python_examples_run(page, monkeypatch):
    """test/ros/test_doc_examples.py runs those that import rclpy."""
    monkeypatch.chdir(ROOT)
    namespace = {"__name__": "__main__"}
    for code in python_blocks(ROOT / page, with_ros=False):
        exec(compile(code, page, "exec"), namespace)


def test_the_examples_that_need_ros_compile_without_it():
    for page in PAGES:
        for code in python_blocks(page, with_ros=True):
            compile(code, page, "exec")


def test_no_python_example_escapes_the_tests():
    found = 0
    for page in PAGES:
        blocks = python_blocks(page, with_ros=False) + python_blocks(page, with_ros=True)
        assert len(blocks) == page.read_text(encoding="utf-8").count("```py"), page
        found += len(blocks)
    assert found


def test_links_in_the_docs_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.relative_to(ROOT)}: {target}"


def test_the_gates_diagrams_have_exactly_the_tables_transitions():
    page = (ROOT / "docs" / "explanation" / "gate.md").read_text(encoding="utf-8")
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
