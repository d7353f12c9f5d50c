"""Every name that a user's program can depend on, as lines of text."""

import ast
import dataclasses
import enum
import inspect
import re

import typer

import grasp_cert
from grasp_cert.cli.main import app
from support.commands import ROOT
from support.reference import NODES, documented_topics


def python_api():
    for name in grasp_cert.__all__:
        thing = getattr(grasp_cert, name)
        yield f"name {name}"
        if inspect.isfunction(thing):
            yield from arguments(name, thing)
        elif name == "Verdict":
            yield f"verdicts {' '.join(thing)}"
        elif issubclass(thing, enum.Enum):
            yield from (f"word {name} {word}".strip() for word in thing)
        elif name == "GateState":
            yield f"fields GateState {' '.join(thing._fields)}"
        elif name == "Scene":
            yield from (f"field Scene.{field}" for field in thing.model_fields)
        elif name != "GraspCertError":
            yield from members(name, thing)


def members(name, kind):
    yield from arguments(name, kind)
    if dataclasses.is_dataclass(kind):
        yield from (f"field {name}.{field.name}" for field in dataclasses.fields(kind))
    for method, function in inspect.getmembers(kind, inspect.isroutine):
        if not method.startswith("_"):
            yield f"method {name}.{method}"
            yield from arguments(f"{name}.{method}", function)


def arguments(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = place if each.kind == each.POSITIONAL_OR_KEYWORD else "keyword"
        default = "" if each.default is each.empty else f" = {each.default}"
        if not each.name.startswith(("_", "self")):
            yield f"argument {name} {where} {each.name}{default}".strip()


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        for each in command.params:
            for flag in each.opts + each.secondary_opts:
                yield f"flag {name} {flag} = {each.default}".strip()


def parameters():
    for node, groups in NODES.items():
        for name, default, spec in (entry for group in groups for entry in group.specs()):
            yield f"parameter {node} {name} = {default} ({spec.allowed()})"


def topics():
    return (f"topic {name} {kind}" for name, kind in documented_topics())


def launch_arguments():
    for path in (*(ROOT / "launch").glob("*.py"), ROOT / "grasp_cert" / "ros" / "launching.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Dict):
                for key, value in zip(node.keys, node.values, strict=True):
                    if isinstance(value, ast.Tuple):
                        yield f"launch {path.name} {key.value} = {ast.unparse(value.elts[0])}"


def files():
    for name in re.findall(r'"(\w+_node)"', (ROOT / "setup.py").read_text()):
        yield f"executable {name}"
    for folder in ("config", "examples", "firmware/servo_hand", "launch", "urdf_mjcf"):
        for path in (ROOT / folder).rglob("*.*"):
            if path.suffix != ".pyc":
                yield f"file {path.relative_to(ROOT)}"


def surface():
    parts = (python_api, commands, parameters, topics, launch_arguments, files)
    return sorted({line for part in parts for line in part()})


if __name__ == "__main__":
    print(*surface(), sep="\n")
