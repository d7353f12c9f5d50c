"""`grasp-cert init`."""

import shlex
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from grasp_cert.cli.output import complain, output_folder, say
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import expanded


def init(
    model: Annotated[
        Path, typer.Argument(help="An MJCF or a URDF with a hand, alone or on an arm.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The scene file to write.", show_default="the model's name, here"
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Draft a scene file from a model, and try one simulated grasp with it."""
    import mujoco

    from grasp_cert.files.scene import load_scene
    from grasp_cert.model.draft.scene_draft import draft_scene
    from grasp_cert.studies.first_grasp import why_not_held

    mujoco.set_mju_user_warning(_warn_once)  # and leave no MUJOCO_LOG.TXT behind
    out = expanded(out or f"{model.stem}.yaml")
    output_folder(out.parent)
    draft = draft_scene(expanded(model), out)
    for path in draft.files:
        if path.resolve() == expanded(model).resolve() or path.is_dir():
            raise GraspCertError(f"{path} cannot be replaced; choose another --out")
        if path.exists() and not force:
            raise GraspCertError(f"{path} exists; choose another --out, or pass --force")
    for path, text in draft.files.items():
        path.write_text(text, encoding="utf-8")
    say(f"Wrote {' and '.join(map(str, draft.files))}, with these guesses:")
    for guess in draft.guesses:
        say(f"  {guess}")
    trouble, ending = why_not_held(load_scene(out))
    if trouble:
        complain(f"warning: a trial grasp failed: {trouble}. Correct the guesses in {out}.")
    else:
        say(f"A trial grasp held: {ending}.")
    say(f"Try it: grasp-cert demo --scene {shlex.quote(str(out))}")


@cache
def _warn_once(text: str) -> None:
    complain(f"warning from MuJoCo: {text}")
