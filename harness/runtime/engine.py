"""Containers and networks, through testcontainers: labelled with their owner, and on the loopback only."""

import contextlib
import functools
import ipaddress
import json
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

import docker.auth
import docker.errors
from docker import DockerClient
from testcontainers.core.config import testcontainers_config
from testcontainers.core.container import DockerContainer
from testcontainers.core.docker_client import DockerClient as TestcontainersClient
from testcontainers.core.docker_client import get_docker_host
from testcontainers.core.network import Network

from harness.errors import CouldNotTell
from harness.runtime.ports import LOOPBACK
from harness.runtime.resources import OWNER_LABEL, Resources, is_abandoned, resources

_MACHINE_LABEL = "mud-harness.machine"
_PORT_SECONDS = 30
_config_lock = threading.RLock()
# The HTTP library's errors are OSErrors.
ERRORS = (docker.errors.DockerException, OSError)

# Or behave would print "Pulling image" for every container, though nothing is pulled.
logging.getLogger("testcontainers.core.container").setLevel(logging.WARNING)


@contextlib.contextmanager
def docker_errors(action: str) -> Iterator[None]:
    try:
        yield
    except ERRORS as error:
        raise CouldNotTell(f"Docker could not {action}: {reason(error)}") from None


def reason(error: Exception) -> str:
    return str(getattr(error, "explanation", None) or error).strip()


def client() -> DockerClient:
    return _connect(resources())


def has_image(name: str) -> bool:
    with docker_errors(f"look for the image {name}"):
        try:
            client().images.get(name)
        except docker.errors.ImageNotFound:
            return False
    return True


def pull(name: str) -> None:
    login = None
    if config := os.environ.get("DOCKER_AUTH_CONFIG"):
        registry, _ = docker.auth.resolve_repository_name(name)
        try:
            login = docker.auth.load_config(config_dict=json.loads(config)).resolve_authconfig(registry)
        except (ValueError, TypeError, AttributeError):
            raise CouldNotTell(
                "DOCKER_AUTH_CONFIG is not JSON of the form of Docker's config.json."
            ) from None
    client().images.pull(name, auth_config=login)


def is_running(container: str) -> bool:
    with docker_errors("list its containers"):
        return bool(client().api.containers(filters={"name": container}))


@functools.cache
def is_rootless() -> bool:
    with docker_errors("describe itself"):
        return any("rootless" in option for option in client().info().get("SecurityOptions") or ())


class Started:
    """A container that has been started. It is removed by remove(), or when this process ends."""

    def __init__(
        self,
        image: str,
        ports: Sequence[int],
        *,
        env: Mapping[str, str],
        network: str | None,
        alias: str | None = None,
        **options: Any,
    ) -> None:
        self._resources = resources()
        self._api = client().api
        self.name = _new_name(self._resources)
        if network:
            # testcontainers wants its own Network, of which it reads only the name.
            options |= {"network": SimpleNamespace(name=network), "network_aliases": alias and [alias]}
        self._resources.closers.append(self.remove)
        try:
            with docker_errors(f"start a container of {image}"), _without_login():
                labels = _labels(self._resources)
                container = DockerContainer(image, env=dict(env), name=self.name, labels=labels, **options)
                container.image = image  # It is here already, so no registry's prefix applies.
                container.ports = {f"{port}/tcp": (LOOPBACK, None) for port in ports}
                with contextlib.closing(container.get_docker_client().client):
                    container.start()
            self.published = self._await_ports(ports)
        except BaseException:
            self.remove()
            raise

    def _await_ports(self, ports: Sequence[int]) -> dict[int, int]:
        """Docker Desktop publishes them a moment after the start. A container that has ended has none."""
        deadline = time.monotonic() + _PORT_SECONDS
        while True:
            with docker_errors("describe the container"):
                found = self._api.inspect_container(self.name)
            bindings = found["NetworkSettings"]["Ports"] or {}
            published = {
                port: int(bound[0]["HostPort"]) for port in ports if (bound := bindings.get(f"{port}/tcp"))
            }
            if published.keys() == set(ports) or not found["State"]["Running"]:
                return published
            if time.monotonic() > deadline:
                raise CouldNotTell(f"Docker did not publish the container's ports within {_PORT_SECONDS} s.")
            time.sleep(0.05)

    def attach(self) -> socket.socket:
        """The container's input and output."""
        with docker_errors("attach to the container"):
            streams = {"stdin": 1, "stdout": 1, "stream": 1}
            channel: Any = self._api.attach_socket(self.name, streams)
            with contextlib.closing(channel._response):
                connection = socket.socket(fileno=os.dup(channel.fileno()))
        connection.setblocking(True)
        return connection

    def ending(self) -> str | None:
        """How it ended, if it has."""
        try:
            state = self._api.inspect_container(self.name)["State"]
        except docker.errors.NotFound:
            return "was removed"
        except ERRORS:
            return "is out of reach, as Docker does not answer"
        if state["OOMKilled"]:
            return "ran out of memory"
        return None if state["Running"] else f"exited with status {state['ExitCode']}"

    def last_lines(self) -> str:
        try:
            text = self._api.logs(self.name, tail=20).decode(errors="replace")
        except ERRORS:
            return ""
        return "\n".join(f"  {line}" for line in text.splitlines())

    def remove(self) -> None:
        if self.remove in self._resources.closers:
            # By name, because an interrupt may have come before we learnt its id.
            try:
                self._api.remove_container(self.name, force=True, v=True)
            except ERRORS:
                self._resources.leave_docker_to_cleanup()
            self._resources.closers.remove(self.remove)


class PrivateNetwork:
    def __init__(self) -> None:
        self._resources = resources()
        self._api = client().api
        self.name = _new_name(self._resources)
        self._resources.closers.append(self.remove)
        with docker_errors("create a network"), _without_login():
            network = Network(docker_network_kw={"labels": _labels(self._resources)})
            network.name = self.name
            network.create()

    def remove(self) -> None:
        if self.remove in self._resources.closers:
            try:
                self._api.remove_network(self.name)
            except ERRORS:
                self._resources.leave_docker_to_cleanup()
            self._resources.closers.remove(self.remove)


@contextlib.contextmanager
def _without_login() -> Iterator[None]:
    """Each new client of testcontainers would log in to the first registry of DOCKER_AUTH_CONFIG."""
    with _config_lock:
        config, testcontainers_config._docker_auth_config = testcontainers_config._docker_auth_config, None
        try:
            yield
        finally:
            testcontainers_config._docker_auth_config = config


def _require_this_machine() -> None:
    url = urlsplit(get_docker_host() or "")
    if url.scheme in ("tcp", "ssh", "http", "https") and url.hostname:
        address = ipaddress.ip_address(socket.gethostbyname(url.hostname))
        is_ours = address.is_loopback or address.is_unspecified
        if not is_ours and str(address) != socket.gethostbyname(socket.gethostname()):
            raise CouldNotTell(
                f"Docker is on another machine ({url.hostname}), whose loopback and folders the harness "
                "cannot reach. Run the harness there, or unset DOCKER_HOST, or use runtime=process with a "
                "database URL."
            )


@functools.cache
def _connect(held: Resources) -> DockerClient:
    try:
        _require_this_machine()
        with _without_login():
            connected: DockerClient = TestcontainersClient().client
        _remove_abandoned(connected, held)
        asked = os.environ.get("TESTCONTAINERS_RYUK_DISABLED")
        if asked is None and not connected.images.list(testcontainers_config.ryuk_image):
            testcontainers_config.ryuk_disabled = (
                True  # The clean-up process does its work, and needs no image.
            )
    except ERRORS as error:
        cause = reason(error)
        if "Permission denied" in cause:
            cause = "this user may not use its socket"
        elif "FileNotFoundError" in cause or "Connection refused" in cause:
            cause = "it is not installed, or not running"
        where = f" at {os.environ['DOCKER_HOST']}" if os.environ.get("DOCKER_HOST") else ""
        raise CouldNotTell(
            f"Cannot reach Docker{where}: {cause}. Mend that, or use runtime=process, which needs no Docker."
        ) from None
    held.guard_docker()
    return connected


def _remove_abandoned(connected: DockerClient, held: Resources) -> None:
    """What runs left whose clean-up processes were killed too."""
    api = connected.api
    here: dict[str, Any] = {"label": f"{_MACHINE_LABEL}={_labels(held)[_MACHINE_LABEL]}"}
    for container in api.containers(all=True, filters=here):
        if is_abandoned(Path(container["Labels"][OWNER_LABEL])):
            with contextlib.suppress(docker.errors.APIError):  # Another run may be at it as well.
                api.remove_container(container["Id"], force=True, v=True)
    for network in api.networks(filters=here):
        if is_abandoned(Path(network["Labels"][OWNER_LABEL])):
            with contextlib.suppress(docker.errors.APIError):
                api.remove_network(network["Id"])


def _labels(held: Resources) -> dict[str, str]:
    # Machines may share an engine, and only one that sees an owner's folder can tell if it lives.
    temporary = held.folder.parent.stat()
    machine = f"{socket.gethostname()}:{os.getuid()}:{temporary.st_dev}:{temporary.st_ino}"
    return {OWNER_LABEL: str(held.folder), _MACHINE_LABEL: machine}


def _new_name(held: Resources) -> str:
    return f"{held.folder.name}-{os.urandom(4).hex()}"
