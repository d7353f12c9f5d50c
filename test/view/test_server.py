import http.client
import socket

import pytest

viser = pytest.importorskip("viser", reason="needs the view extra: viser")

from grasp_cert.view.server import PageServer  # noqa: E402

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Protocol": f"viser-v{viser.__version__}",
}


@pytest.fixture(scope="module")
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        wanted = free.getsockname()[1]
    server = PageServer(wanted, print)
    yield server.viser.get_port()
    server.stop()


def ask(port, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1:{port}", "http://127.0.0.1:{port}", 101),
        ("localhost:9999", "http://localhost:9999", 101),  # through `ssh -L 9999:127.0.0.1:PORT`
        ("[::1]:9999", "http://[::1]:9999", 101),
        ("127.0.0.1:{port}", "https://site.example", 403),
        ("127.0.0.1:{port}", "http://127.0.0.1:1", 403),
        ("127.0.0.1:{port}", "null", 403),
        ("site.example:{port}", "http://site.example:{port}", 403),
        ("localhost.site.example", "http://localhost.site.example", 403),
    ],
)
def test_only_the_views_own_page_gets_a_websocket(port, host, origin, status):
    headers = {"Host": host.format(port=port), "Origin": origin.format(port=port)}
    assert ask(port, **UPGRADE, **headers).status == status
    assert ask(port, "/page", **UPGRADE, **headers).status == status


def test_the_page_cannot_be_framed_or_fed_by_another_site(port):
    page = ask(port)
    assert (page.status, page.headers["Content-Security-Policy"]) == (200, "frame-ancestors 'none'")
    assert ask(port, "/?stage").headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    assert ask(port, "/?stage&websocket=ws://site.example").status == 403
    assert ask(port, Host="site.example").status == 403
