"""`grasp-cert learn-empty`."""

from pathlib import Path
from typing import Annotated

import typer

from grasp_cert.cli.output import complain, output_folder, say
from grasp_cert.core.errors import GraspCertError


def learn_empty(
    bag: Annotated[Path, typer.Argument(help="A recording of the empty hand, closing from open.")],
    scene: Annotated[str, typer.Option(metavar="FILE", help="The scene with the skins.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path(
        "empty_readings.npz"
    ),
) -> None:
    """Learn what a hand's skins read as it closes on nothing, so that it never counts as a grasp."""
    from grasp_cert.bags.reader import Bag
    from grasp_cert.bags.scoring import skin_readings
    from grasp_cert.files.scene import load_scene
    from grasp_cert.model.couplings import Couplings
    from grasp_cert.model.empty_hand import EmptyHand
    from grasp_cert.sensing.sources.empty_readings import learn_empty_readings

    if out.exists():
        raise GraspCertError(f"{out} exists; delete it, or choose another --out")
    loaded = load_scene(scene)
    couplings = Couplings(loaded, EmptyHand(loaded))
    recording = Bag(bag)
    seen = map(couplings.completed, skin_readings(recording, loaded))
    learnt = learn_empty_readings(seen, couplings.names)
    if recording.damage:
        complain(f"warning: {recording.damage}")
    output_folder(out.absolute().parent)
    learnt.save(out)
    say(f"Wrote {out}. Name it in the scene as `empty_readings`.")
