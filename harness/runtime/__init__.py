"""Where the server runs: as local processes, in a container, or already somewhere else."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from harness.errors import CouldNotTell, did_you_mean
from harness.profile import Profile
from harness.runtime.attach import AttachRuntime
from harness.runtime.database import DatabaseContainer, database_container
from harness.runtime.interface import LOST_CONTAINER, Runtime, Setup
from harness.runtime.managed import ManagedRuntime
from harness.runtime.process import ProcessRuntime
from harness.runtime.resources import close_all, remove_scratch_folder, scratch_folder, scratch_root
from harness.runtime.supervisor import SUCCESS, describe_status, is_crash

__all__ = [
    "KINDS",
    "LOST_CONTAINER",
    "SUCCESS",
    "DatabaseContainer",
    "ManagedRuntime",
    "Runtime",
    "close_all",
    "create_runtime",
    "database_container",
    "describe_status",
    "is_crash",
    "remove_scratch_folder",
    "scratch_folder",
    "scratch_root",
    "sources_of",
]

KINDS = ("process", "container", "attach")


def create_runtime(
    kind: str,
    profile: Profile,
    *,
    workdir: Path,
    project: Path,
    mounts: Sequence[Path] = (),
    extra_ports: Sequence[str] = (),
    network: str | None = None,
) -> Runtime:
    port_names = tuple(dict.fromkeys(("", *profile.server.ports, *extra_ports)))
    setup = Setup(profile, workdir.absolute(), project.absolute(), tuple(mounts), port_names, network)
    if kind == "process":
        return ProcessRuntime(setup)
    if kind == "attach":
        return AttachRuntime(setup)
    if kind == "container":
        from harness.runtime.container import ContainerRuntime  # Docker's libraries are slow to import.

        return ContainerRuntime(setup)
    raise CouldNotTell(f'There is no runtime "{kind}".{did_you_mean(kind, KINDS)}')


def sources_of(kind: str, profile: Profile, project: Path, values: Mapping[str, str]) -> str:
    """`ManagedRuntime.sources`, of a server that is not there yet."""
    with closing(create_runtime(kind, profile, workdir=scratch_root() / "none", project=project)) as runtime:
        assert isinstance(runtime, ManagedRuntime)
        return runtime.sources(values)
