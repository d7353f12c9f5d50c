"""Reading the files that people write, with errors that name the place and the cause."""

import codecs
import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from grasp_cert.core.errors import GraspCertError

MAX_FILE_BYTES = 256_000
MAX_NODES = 50_000  # after YAML aliases are expanded
SectionT = TypeVar("SectionT", bound="Section")


def _no_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


Number = Annotated[float, BeforeValidator(_no_switch)]


class Section(BaseModel):
    """Base of every mapping in a user's file: finite numbers and known keys, in any letter case."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            name = str(key).strip().lower()
            if name not in cls.model_fields:
                close = difflib.get_close_matches(name, list(cls.model_fields), n=1)
                hint = f" (did you mean {close[0]!r}?)" if close else ""
                raise ValueError(
                    f"unknown key {key!r}{hint}; choose from: {', '.join(cls.model_fields)}"
                )
            if name in tidy:
                raise ValueError(f"{name!r} is given twice")
            tidy[name] = value
        return tidy


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, where PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value.lower() in seen:
                    problem = f"{key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value.lower())
        return super().construct_mapping(node, deep)


# YAML 1.1 reads 1e-3 as text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+0123456789."
)


def _decimal(loader: _Loader, node: yaml.ScalarNode) -> int:
    """YAML 1.1 reads 022 as octal."""
    return (
        int(node.value)
        if re.fullmatch(r"[-+]?\d+", node.value)
        else loader.construct_yaml_int(node)
    )


_Loader.add_constructor("tag:yaml.org,2002:int", _decimal)


def read_text(path: Path) -> str:
    """A file's text, whether it was saved as UTF-8, UTF-16 or Windows-1252."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise GraspCertError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise GraspCertError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1000} kB")
    for encoding in _likely_encodings(raw):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
            return text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-")
    raise GraspCertError(f"{path} is not a text file")


def _likely_encodings(raw: bytes) -> Iterator[str]:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield "utf-16"
    elif b"\0" in raw[:2]:
        yield "utf-16-le" if raw[0] else "utf-16-be"
    else:
        yield from ("utf-8-sig", "cp1252")


def read_mapping(path: Path) -> dict[str, Any]:
    """The top-level mapping of a YAML or JSON file."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")  # JSON allows tabs between tokens; YAML does not
    try:
        data = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; indent with spaces, not tabs" if "\\t" in str(error.problem) else ""
        raise GraspCertError(f"{path}{line}: {error.problem}{hint}") from None
    except (
        yaml.YAMLError,
        RecursionError,
        ValueError,
        KeyError,
        AttributeError,
        IndexError,
    ) as error:
        raise GraspCertError(f"{path} is not YAML or JSON: {error}") from None
    if not isinstance(data, dict):
        raise GraspCertError(
            f"{path} is empty" if data is None else f"{path} must hold `key: value` lines"
        )
    _refuse_if_huge(path, data)
    return {str(key).strip().lower(): value for key, value in data.items()}


def _refuse_if_huge(path: Path, data: Any) -> None:
    waiting = [data]
    for _ in range(MAX_NODES):
        if not waiting:
            return
        node = waiting.pop()
        if isinstance(node, dict | list):
            waiting.extend(node.values() if isinstance(node, dict) else node)
    raise GraspCertError(f"{path} holds more than the limit of {MAX_NODES} values")


def validate(model: type[SectionT], data: dict[str, Any], source: Path | str) -> SectionT:
    """`data` as a `model`, or an error that lists what is wrong where."""
    known = (
        get_args(model.model_fields["version"].annotation)
        if "version" in model.model_fields
        else ()
    )
    if known and str(data.get("version", known[-1])).removesuffix(".0") not in map(str, known):
        raise GraspCertError(
            f"{source} has version {data['version']!r}, and this release reads version {known[-1]}"
        )
    try:
        return model.model_validate({key: value for key, value in data.items() if key != "version"})
    except ValidationError as error:
        problems = [_describe(problem) for problem in error.errors()[:5]]
        raise GraspCertError(f"{source}: " + "; ".join(problems)) from None


def _describe(problem: Any) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        cause = "is missing"
    elif problem["type"] != "value_error" and not isinstance(problem["input"], dict | list):
        cause = f"{cause[0].lower()}{cause[1:]}, not {problem['input']!r}"
    return f"{place.lstrip('.')}: {cause}" if place else cause
