"""The web server behind the live view. Its page can move the hand, so only that page may connect.

One port serves our page from page/, the socket that it talks on, and viser's page, which ours
frames as its stage.
"""

import asyncio
import contextlib
import json
import re
from collections.abc import Callable
from http import HTTPStatus
from importlib.resources import files
from typing import Any, TypeVar
from unittest import mock
from urllib.parse import parse_qs

import viser
import websockets.asyncio.server
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from grasp_cert.core.errors import GraspCertError

Result = TypeVar("Result")

HOST = "127.0.0.1"
# Any port, because an SSH tunnel may start from another one.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
# These make viser's page take its content, scripts included, from an address in the link.
FOREIGN_CONTENT = {"websocket", "playbackPath"}
SOCKET = "/page"
PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/link.js": ("link.js", "text/javascript"),
    "/plots.js": ("plots.js", "text/javascript"),
}


class PageServer:
    """Serves on 127.0.0.1, at the given port or the next free one."""

    def __init__(self, port: int, on_request: Callable[[str | bytes], None]) -> None:
        """`on_request` is given each message from a page, in order, in a thread of its own."""
        self.tabs: set[ServerConnection] = set()
        self._on_request = on_request
        serve = websockets.asyncio.server.serve

        def serve_both(stage: Any, *arguments: Any, process_request: Any, **options: Any) -> Any:
            async def talk(connection: Any) -> None:
                await (self._listen if connection.request.path == SOCKET else stage)(connection)

            return serve(talk, *arguments, process_request=_guarded(process_request), **options)

        # viser has no option that checks or routes a request, so both go in where it starts listening.
        with (
            mock.patch.object(
                websockets.asyncio.server, "serve", side_effect=serve_both
            ) as patched,
            contextlib.redirect_stdout(None),  # its banner
        ):
            self.viser = viser.ViserServer(HOST, port, verbose=False)
        if not patched.called:
            self.stop()
            raise GraspCertError(
                f"the live view cannot keep other sites out of viser {viser.__version__}; "
                "install the version in constraints.txt, or pass --no-view"
            )
        # The share button would open a public tunnel to these controls.
        self.viser.gui.configure_theme(show_logo=False, show_share_button=False)

    def change(self, action: Callable[[], Result]) -> Result:
        """Run `action` in the server's thread, and wait until it is done.

        Each change to the stage sets an asyncio event, which can raise in any other thread.
        """

        async def run() -> Result:
            return action()

        return asyncio.run_coroutine_threadsafe(run(), self.viser.get_event_loop()).result()

    def send(self, frame: dict[str, Any]) -> None:
        """Send a frame to every open tab."""
        text = json.dumps(frame)
        self.change(lambda: broadcast(self.tabs, text))

    def stop(self) -> None:
        with contextlib.redirect_stdout(None):  # or it prints under the summary
            self.viser.stop()

    async def _listen(self, connection: ServerConnection) -> None:
        self.tabs.add(connection)
        try:
            with contextlib.suppress(ConnectionClosed):
                async for message in connection:
                    await asyncio.to_thread(self._on_request, message)
        finally:
            self.tabs.remove(connection)


def refusal(request: Request) -> str:
    """Why a request is not the view's own; empty if it is.

    A browser names the asking page in Origin. A site that points its own name at this machine
    shows that name in Host.
    """
    host = ",".join(request.headers.get_all("Host")).lower()
    if not OWN_HOST.fullmatch(host):
        return f"open the view at {HOST} or localhost, through an SSH tunnel if it is remote"
    if any(origin != f"http://{host}" for origin in request.headers.get_all("Origin")):
        return "only the view's own page may connect to it"
    if FOREIGN_CONTENT & parse_qs(request.path.partition("?")[2]).keys():
        return "the view shows no content from another address"
    return ""


def _guarded(answer: Callable[[Any, Request], Response | None]) -> Callable[..., Response | None]:
    """`answer` is viser's, which gives None for a request that opens a socket."""

    def answer_if_own(connection: Any, request: Request) -> Response | None:
        if reason := refusal(request):
            return connection.respond(HTTPStatus.FORBIDDEN, reason + "\n")
        path, _, query = request.path.partition("?")
        is_stage = "stage" in parse_qs(query, keep_blank_values=True)
        is_ours = path in PAGE_FILES and not is_stage and "Upgrade" not in request.headers
        response = _page_file(connection, path) if is_ours else answer(connection, request)
        if response:  # or another site could frame the page and steer clicks onto its buttons
            framers = "'self'" if is_stage else "'none'"
            response.headers["Content-Security-Policy"] = f"frame-ancestors {framers}"
        return response

    return answer_if_own


def _page_file(connection: ServerConnection, path: str) -> Response:
    name, kind = PAGE_FILES[path]
    text = (files("grasp_cert.view") / "page" / name).read_text(encoding="utf-8")
    response = connection.respond(HTTPStatus.OK, text)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = f"{kind}; charset=utf-8"
    response.headers["Cache-Control"] = "no-store"
    return response
