"""The stepped clock's library and sidecar, as the runtimes start them."""

import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest

from harness.clock import SteppedClock, library_folder
from tests.runtime.helpers import await_ready

HOUR = 3600 * 10**9
SERVER = """
[server]
command = ["sh", "-c", 'perl "$0/hourly.pl" {host} {port}; echo ended', "{dir}"]
ready = "Listening on"
"""


class Wire:
    bytes_sent = 0
    closed = False

    def __init__(self, address):
        self.socket = socket.create_connection(address)
        self.socket.setblocking(False)
        self.fileno, self.close = self.socket.fileno, self.socket.close
        self.received = b""

    @property
    def bytes_received(self):
        return len(self.received)

    def drain(self):
        try:
            while data := self.socket.recv(4096):
                self.received += data
            self.closed = True
        except BlockingIOError:
            pass


@pytest.mark.parametrize(
    "image",
    [
        None,
        pytest.param("python_image", marks=pytest.mark.container),
        pytest.param("old_glibc_image", marks=pytest.mark.container),
    ],
)
def test_a_server_behind_a_wrapper_is_stepped_across_a_restart(request, make, project, image):
    shutil.copy(Path(__file__).with_name("hourly.pl"), project)
    section = f'[container]\nimage = "{request.getfixturevalue(image)}"' if image else ""
    kind = "container" if image else "process"
    runtime = make(SERVER + section, kind, mounts=[library_folder()], extra_ports=["clock"])
    with closing(SteppedClock(seed=1, workdir=runtime.workdir, watchdog_seconds=30)) as clock:
        began = int(clock.date().timestamp())
        for first_hour in (1, 4):
            values = runtime.values
            launch = clock.launch(
                path=runtime.path,
                host=values["host"],
                port=int(values["port.clock"]),
                game_port=int(values["port"]),
                awaited_ports=[],
            )
            runtime.start({}, env=launch.env, sidecar=launch.sidecar, launcher=launch.launcher)
            clock.connect(*runtime.address("clock"))
            await_ready(runtime)
            clock.check_reach()
            with closing(Wire(runtime.address())) as wire:
                clock.settle([wire])
                for _ in range(3):
                    clock.advance(clock.now + HOUR, [wire])
            hours = range(first_hour, first_hour + 3)
            assert [int(line) for line in wire.received.split()] == [began + 3600 * hour for hour in hours]
            runtime.kill()
