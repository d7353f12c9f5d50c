"""Plays the demo, and saves it as the README's animation. Run it with MUJOCO_GL=egl."""

from pathlib import Path

import mujoco
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from grasp_cert import load_scene
from grasp_cert.studies.demo_script import DemoScript
from grasp_cert.studies.lockstep import Lockstep

FRAME = 0.2  # s of the demo in each picture
SPEED = 2
SIDE = 260  # pixels
COLOURS = {"certified": "#15803d", "tighten": "#b45309", "over_limit": "#b91c1c"}


def picture(view: np.ndarray, script: DemoScript) -> Image.Image:
    certificate = script.certificate
    image = Image.new("RGB", (2 * SIDE, SIDE), "white")
    image.paste(Image.fromarray(view))
    draw = ImageDraw.Draw(image)
    left = SIDE + 20
    colour = COLOURS.get(certificate.verdict, "#4b5563")
    draw.text((left, 20), certificate.verdict, colour, ImageFont.load_default(30))
    small = ImageFont.load_default(16)
    draw.text((left, 62), f"gate: {script.gate.action}", "black", small)
    pull = np.linalg.norm(script.pull)
    bars = {
        f"pull {pull:.0f} N": pull / 20,
        f"grip {certificate.grip_force:.1f} N of {certificate.crush_force:g} N": certificate.grip_force
        / certificate.crush_force,
        f"load factor {certificate.load_factor:.2f}": certificate.load_factor,
    }
    for row, (label, share) in enumerate(bars.items()):
        top = 104 + 48 * row
        draw.text((left, top), label, "black", small)
        draw.rectangle((left, top + 22, left + 220, top + 32), "#e5e7eb")
        draw.rectangle((left, top + 22, left + 220 * min(share, 1), top + 32), "#2563eb")
    return image


def main() -> None:
    scene = load_scene("cylinder")
    loop = Lockstep(scene)
    calls = []
    script = DemoScript(scene, calls.append)
    camera = mujoco.MjvCamera()
    camera.lookat = [-0.025, 0, 0.03]
    camera.distance = 0.25
    camera.azimuth = 115
    camera.elevation = -22
    pictures = []

    def play() -> None:
        script.observe(loop.certificate)
        script.gate = loop.controller.state
        script.position = loop.sim.object_pose()[0]
        asked = len(calls)
        script.advance(loop.time)
        if len(calls) > asked and calls[-1] != "reset":
            getattr(loop.controller, calls[-1])()
        loop.sim.disturbance[:3] = script.pull

    with mujoco.Renderer(loop.sim.model, SIDE, SIDE) as renderer:
        while calls.count("reset") < 2:
            loop.run(FRAME, play)
            renderer.update_scene(loop.sim.data, camera)
            pictures.append(picture(renderer.render(), script).quantize(64))
    path = Path(__file__).parent / "images" / "demo.gif"
    pictures[0].save(
        path, save_all=True, append_images=pictures[1:], duration=1000 * FRAME / SPEED, loop=0
    )


if __name__ == "__main__":
    main()
