"""The live view in a real browser."""

import contextlib
import os
import shutil
import socket

import pytest

from support.ros import wait_for

# Drawing on the CPU would otherwise starve the nodes, and the tests read only the page's text.
FEW_FRAMES = """
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 400);
window.cancelAnimationFrame = clearTimeout;
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"])
    WebGL2RenderingContext.prototype[name] = () => {};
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

    def open_tab():
        wait_for(is_serving, "the view")
        page = browser.new_page(viewport={"width": 700, "height": 900})
        page.set_default_timeout(120_000)
        page.add_init_script(FEW_FRAMES)
        page.goto(f"http://127.0.0.1:{port}/?fixedDpr=0.1")  # fewer pixels to draw on the CPU
        return page

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=browser_path, args=FLAGS)
        yield open_tab
        browser.close()


def control(page, label):
    """The number box or the checkbox beside a label."""
    row = page.get_by_text(label, exact=True).locator("xpath=ancestor::div[.//input][1]")
    return row.locator("input:not([type=hidden])").last


def number(page, label):
    return float(control(page, label).input_value())
