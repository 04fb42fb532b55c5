"""Docker as other people have it."""

import base64
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from docker import APIClient
from testcontainers.core.config import testcontainers_config

from harness.errors import CouldNotTell
from harness.runtime import close_all, engine, images
from tests.runtime.helpers import SAMPLE_SERVER, ask, boot, docker

pytestmark = pytest.mark.container
LOGIN = base64.b64encode(b"ann:hush").decode()


@pytest.fixture(autouse=True)
def new_connection():
    close_all()
    yield
    close_all()


@pytest.fixture
def refuser():
    """A server that answers 401, and keeps the logins that it was sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.logins += self.headers.get_all("Authorization", [])
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="test"')
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.logins, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def registry(refuser, monkeypatch):
    config = json.dumps({"auths": {refuser.address: {"auth": LOGIN}}})
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", config)
    monkeypatch.setattr(
        testcontainers_config, "_docker_auth_config", config
    )  # It read the variable at import.
    return refuser


def test_a_local_image_needs_no_login(make, registry):
    boot(make(SAMPLE_SERVER, "container", network=engine.PrivateNetwork().name))
    assert registry.logins == []
    assert testcontainers_config._docker_auth_config  # for the project's own containers


def test_a_pull_logs_in_to_its_own_registry(registry):
    with pytest.raises(CouldNotTell, match="cannot be pulled"):
        images.choose(f"{registry.address}/game:1", "container.image")
    assert set(registry.logins) == {f"Basic {LOGIN}"}


def test_a_broken_auth_config_is_named_and_not_shown(refuser, monkeypatch):
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", "{hush")
    with pytest.raises(CouldNotTell, match="DOCKER_AUTH_CONFIG is not") as caught:
        images.choose(f"{refuser.address}/game:2", "container.image")
    assert "hush" not in str(caught.value)


def test_an_engine_that_refuses_us_is_not_said_to_be_missing(refuser, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"tcp://{refuser.address}")
    with pytest.raises(CouldNotTell, match=r"Cannot reach Docker at .*401"):
        engine.client()


def test_an_engine_on_another_machine_is_refused_at_once(refuser, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"tcp://localhost:{refuser.server_port}")
    # Only the guard asks this way. A connection would still go to our own server.
    monkeypatch.setattr(
        socket, "gethostbyname", lambda name: "192.0.2.1" if name == "localhost" else "127.0.0.1"
    )
    with pytest.raises(CouldNotTell, match=r"Docker is on another machine \(localhost\)"):
        engine.client()


@pytest.fixture
def hide_ports(monkeypatch):
    """Docker Desktop fills them in a moment after the start."""

    def hide(times):
        hidden, inspect = iter(range(times)), APIClient.inspect_container

        def late(api, name):
            found = inspect(api, name)
            if found["State"]["Running"] and next(hidden, None) is not None:
                found["NetworkSettings"]["Ports"] = {port: [] for port in found["NetworkSettings"]["Ports"]}
            return found

        monkeypatch.setattr(APIClient, "inspect_container", late)

    return hide


def test_ports_that_come_late_are_waited_for(make, hide_ports):
    hide_ports(5)
    assert ask(boot(make(SAMPLE_SERVER, "container")), "1 + 1") == "2"


def test_ports_that_never_come_are_named(make, hide_ports, monkeypatch):
    hide_ports(10**6)
    monkeypatch.setattr(engine, "_PORT_SECONDS", 0.1, raising=False)
    with pytest.raises(CouldNotTell, match="did not publish"):
        boot(make(SAMPLE_SERVER, "container"))


def test_selinux_does_not_keep_the_server_from_its_mounts(make):
    container = ask(boot(make(SAMPLE_SERVER, "container")), "socket.gethostname()")
    assert docker("inspect", "--format={{.HostConfig.SecurityOpt}}", container) == ["[label=disable]"]
