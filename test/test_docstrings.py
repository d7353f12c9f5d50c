"""The docstrings of the public names, from which the Python reference is made."""

import ast
import doctest
import inspect
import itertools
import re
import textwrap

import pytest

import grasp_cert

each_public_name = pytest.mark.parametrize("name", grasp_cert.__all__)


def definition(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def section(docstring, title):
    found = re.search(rf"^{title}:\n((?: {{4}}.*\n?|\n)+)", docstring, re.M)
    return found[1] if found else ""


def entries(docstring, title):
    """The names that a Google-style section describes, in its order."""
    return re.findall(r"^ {4}\**(\w+): \S", section(docstring, title), re.M)


def arguments(function):
    given = function.args
    listed = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [each.arg for each in listed if each and each.arg not in ("self", "cls")]


def own_classes(kind):
    return [definition(each) for each in kind.__mro__ if each.__module__.startswith("grasp_cert")]


def functions(thing):
    """Each public function, method or property with its docstring. A class's describes `__init__`."""
    if inspect.isfunction(thing):
        yield definition(thing), inspect.getdoc(thing)
        return
    for kind in own_classes(thing):
        for node in kind.body:
            if not isinstance(node, ast.FunctionDef):
                continue
            is_setter = any(ast.unparse(each).endswith(".setter") for each in node.decorator_list)
            if node.name == "__init__":
                yield node, ast.get_docstring(kind)
            elif not (node.name.startswith("_") or is_setter):
                yield node, ast.get_docstring(node)


def undescribed_attributes(kind):
    described = set(entries(ast.get_docstring(kind), "Attributes"))
    found = set()
    for node, following in itertools.pairwise([*kind.body, None]):
        if isinstance(node, ast.FunctionDef):
            described.add(node.name)  # a property
            stored = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
            found |= {
                each.attr
                for each in stored
                if isinstance(each.ctx, ast.Store) and ast.unparse(each.value) == "self"
            }
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            found.add(name)
            if isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant):
                described.add(name)
    return {name for name in found - described if not name.startswith("_")} - {"model_config"}


@each_public_name
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_example_runs_as_shown(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thing = getattr(grasp_cert, name)
    assert ">>>" in section(inspect.getdoc(thing), "Examples")
    runner, report = doctest.DocTestRunner(verbose=False), []
    for test in doctest.DocTestFinder().find(thing, name, globs={}):
        runner.run(test, out=report.append)
    assert runner.tries
    assert not runner.failures, "".join(report)


@each_public_name
def test_every_function_describes_its_arguments_and_its_result(name):
    for function, docstring in functions(getattr(grasp_cert, name)):
        assert docstring, f"{function.name} has no docstring"
        assert entries(docstring, "Args") == arguments(function), function.name
        is_property = "property" in map(ast.unparse, function.decorator_list)
        if ast.unparse(function.returns) != "None" and not is_property:
            assert section(docstring, "Returns"), f"{function.name} does not say what it returns"


@each_public_name
def test_every_field_and_member_is_described(name):
    thing = getattr(grasp_cert, name)
    specs = thing.specs() if hasattr(thing, "specs") else ()
    described_as_settings = {setting for setting, _, spec in specs if spec.description}
    for kind in own_classes(thing) if inspect.isclass(thing) else ():
        assert undescribed_attributes(kind) <= described_as_settings
