"""Writing a person's YAML file, with the comments and the layout of the one that it replaces."""

import io
import os
import shutil
import tempfile
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from grasp_cert.core.errors import GraspCertError


def replace_file(path: Path, text: str) -> Path | None:
    """Replace the file in one step. Returns where the previous one was kept."""
    path = path.resolve()
    backup = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            backup = next(name for n in count(1) if not (name := Path(f"{path}.{n}.bak")).exists())
            shutil.copy2(path, backup)
        with tempfile.NamedTemporaryFile(
            "w", dir=path.parent, delete=False, encoding="utf-8"
        ) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
    except OSError as error:
        raise GraspCertError(
            f"cannot write {path}: {error.strerror}. It would have held:\n{text}"
        ) from None
    return backup


def changed(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """YAML text that means `old`, with only the values rewritten in which `new` differs."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 100
    document = next(filter(None, yaml.load_all(text.expandtabs())), CommentedMap())
    _change(document, old, new)
    result = io.StringIO()
    yaml.dump(document, result)
    return result.getvalue()


def _change(section: CommentedMap, old: dict[str, Any], new: dict[str, Any]) -> None:
    for name in old | new:
        if old.get(name) == new.get(name):
            continue
        spellings = [key for key in section if str(key).strip().lower() == name]
        key = name if name in section or not spellings else spellings[0]
        if name not in new:
            section[key] = None
        elif isinstance(new[name], dict) and name in old:
            section[key] = _own_copy(section.get(key))
            _change(section[key], old[name], new[name])
        else:
            section[key] = _in_one_line(new[name])


def _own_copy(section: CommentedMap | None) -> CommentedMap:
    """A section that has an anchor may be shared with others, which must not change with it."""
    if section is None:
        return CommentedMap()
    if not section.anchor.value:
        return section
    copy = CommentedMap(section)
    section.copy_attributes(copy)
    copy.yaml_set_anchor(None)
    return copy


def _in_one_line(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_one_line(each) for key, each in value.items()}
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value
