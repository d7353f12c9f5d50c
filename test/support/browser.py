"""The live view in a real browser."""

import contextlib
import io
import os
import shutil
import socket

import numpy as np
import pytest
from PIL import Image

from support.ros import wait_for

# Drawing on the CPU would otherwise starve the nodes, so the stage is drawn only while `top.draws`.
FEW_FRAMES = """
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 400);
window.cancelAnimationFrame = clearTimeout;
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...given) {
        if (top.draws) draw.apply(this, given);
    };
}
"""
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextlib.contextmanager
def live_view(graph, **parameters):
    """Starts the view, and gives a function that opens a tab on it."""
    pytest.importorskip("viser", reason="needs the view extra: viser")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (browser_path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the Debian package chromium")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    graph.start("view_node", port=port, **parameters)

    def is_serving():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def open_tab(width=900, height=700, sharpness=0.1):
        wait_for(is_serving, "the view")
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        page.add_init_script(FEW_FRAMES)
        page.goto(
            f"http://127.0.0.1:{port}/?fixedDpr={sharpness}"
        )  # fewer pixels to draw on the CPU
        return page

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=browser_path, args=FLAGS)
        yield open_tab
        browser.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).dispatch_event("click")


def control(page, label):
    """The number box or the checkbox with this label."""
    return page.get_by_label(label, exact=True)


def number(page, label):
    return float(control(page, label).input_value() or "nan")


def fact(page, label):
    return page.locator(f"dt:text-is('{label}') + dd").text_content()


def shows(page, selector, text):
    """Wait until this part of the page is in sight, with this text in it."""
    part = page.locator(selector, has_text=text)
    wait_for(part.is_visible, lambda: f"{text!r} in {selector}, on {page.inner_text('body')!r}")


def pixels(page, selector):
    """(n, 3) colours, from 0 to 255."""
    picture = page.screenshot(clip=page.locator(selector).bounding_box())
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int).reshape(-1, 3)
