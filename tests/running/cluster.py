"""A real Dask scheduler and workers, with every port on the loopback."""

import json
import os
import subprocess
from contextlib import suppress

import psutil

from tests.projects import BIN
from tests.running.support import eventually

# The HTTP port is opened even without a dashboard, and by default on all interfaces.
_LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        folder.mkdir()

    def start_scheduler(self):
        self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = eventually(self._announced_address)

    def add_worker(self):
        """With no nanny, which would replace a worker that a test kills."""
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny")

    def listening_on(self):
        sockets = [
            each for process in self.processes for each in psutil.Process(process.pid).net_connections()
        ]
        return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *arguments):
        with (self.folder / "dask.log").open("ab") as log:
            process = subprocess.Popen(
                [BIN / "dask", *arguments, *_LOOPBACK],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def _announced_address(self):
        with suppress(FileNotFoundError, ValueError):
            return json.loads((self.folder / "scheduler.json").read_text())["address"]
