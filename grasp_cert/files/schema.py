"""Checking a file's keys and values, with errors that name the place and the cause."""

import difflib
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from grasp_cert.core.errors import GraspCertError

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


def validate(model: type[SectionT], data: dict[str, Any], source: Path | str) -> SectionT:
    """`data` as a `model`, or an error that lists what is wrong where."""
    known = get_args(model.model_fields["version"].annotation)
    if str(data.get("version", known[-1])).removesuffix(".0") not in map(str, known):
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
