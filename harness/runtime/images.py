"""Finds, pulls or builds the image that a profile names."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from docker.utils.build import exclude_paths

from harness.errors import CouldNotTell
from harness.profile import fill
from harness.runtime import engine
from harness.runtime.hashing import digest, file_digest
from harness.runtime.interface import Setup
from harness.runtime.resources import disk_errors, exclusively
from harness.textfiles import read_text

_REPOSITORY = "mud-harness-build"
_BASE_VARIABLE = "MUD_HARNESS_BASE_IMAGE"
_VERSION = re.compile(r"\{version\.(\w+)\}")
_NOT_HASHED = [".git", ".harness", ".venv", "**/__pycache__"]
# Remembered so that a suite does not wait for the same failure in every scenario.
_failures: dict[str, str] = {}


def server_image(setup: Setup) -> str:
    section = setup.profile.container
    if section.image:
        return choose(section.image, "container.image")
    if not section.build:
        raise CouldNotTell("runtime=container needs container.image or container.build in the profile.")
    values = setup.local_values()
    for package in _VERSION.findall(" ".join(section.build_args.values())):
        values[f"version.{package}"] = _installed_version(values["python"], package)
    arguments = {name: fill(text, values) for name, text in section.build_args.items()}
    base_id = None
    if section.base:
        override = os.environ.get(_BASE_VARIABLE)
        base = choose(override or section.base, _BASE_VARIABLE)
        arguments["BASE_IMAGE"], base_id = base, describe(base)["Id"]
    folder = setup.local_path(section.build, {}).resolve()
    dockerfile = folder / fill(section.dockerfile, setup.local_values())
    if not dockerfile.is_file():
        raise CouldNotTell(f"container.build needs {dockerfile}, which does not exist.")
    with disk_errors("build the image"):
        tag = f"{_REPOSITORY}:{digest(_content(folder), file_digest(dockerfile), arguments, base_id)}"
        if not engine.has_image(tag):
            with exclusively(Path(tempfile.gettempdir(), f"{_REPOSITORY}.{os.getuid()}.lock")):
                if not engine.has_image(tag):
                    _build(tag, folder, dockerfile, arguments)
    return tag


def choose(candidates: str | tuple[str, ...], key: str) -> str:
    """The first of them that is here, or else the last, pulled."""
    names = [fill(name, {}) for name in ([candidates] if isinstance(candidates, str) else candidates)]
    for name in names:
        if engine.has_image(name):
            return name
    wanted = names[-1]
    if wanted not in _failures:
        print(f"Pulling the image {wanted}.", file=sys.__stderr__)
        try:
            engine.pull(wanted)
        except engine.ERRORS as error:
            _failures[wanted] = engine.reason(error)
        else:
            return wanted
    raise CouldNotTell(
        f"The image {wanted} is not on this machine, and cannot be pulled: {_failures[wanted]}\n"
        f"Load or build it, or set {key} to an image that is here."
    )


def describe(image: str) -> dict[str, Any]:
    with engine.docker_errors(f"describe the image {image}"):
        return engine.client().images.get(image).attrs


@cache
def _installed_version(python: str, package: str) -> str:
    """Empty if this machine lacks it, as it may for a game that runs only in containers."""
    code = f"from importlib.metadata import version; print(version({package!r}))"
    try:
        return subprocess.run(
            [python, "-c", code], capture_output=True, text=True, check=False
        ).stdout.strip()
    except OSError:
        return ""


def _content(folder: Path) -> list[tuple[str, str]]:
    ignore_file = folder / ".dockerignore"
    lines = [line.strip() for line in read_text(ignore_file).splitlines()] if ignore_file.is_file() else []
    patterns = [line for line in lines if line and not line.startswith("#")]
    names = sorted(exclude_paths(str(folder), patterns + _NOT_HASHED))
    return [(name, file_digest(folder / name)) for name in names if (folder / name).is_file()]


def _build(tag: str, folder: Path, dockerfile: Path, arguments: Mapping[str, str]) -> None:
    # Docker's own command, because the Python client knows nothing of BuildKit's syntax.
    if not shutil.which("docker"):
        raise CouldNotTell("container.build needs the docker command, which is not on the PATH.")
    if tag not in _failures:
        print(f"Building an image from {dockerfile}.", file=sys.__stderr__)
        options = [f"--build-arg={name}={text}" for name, text in arguments.items()]
        command = [
            "docker",
            "build",
            "--force-rm",
            f"--tag={tag}",
            f"--file={dockerfile}",
            *options,
            str(folder),
        ]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
        if done.returncode == 0:
            return
        lines = done.stdout.decode(errors="replace").splitlines()
        _failures[tag] = "\n".join(f"  {line}" for line in lines[-20:])
    raise CouldNotTell(f"Docker could not build {dockerfile}. Its last lines:\n{_failures[tag]}")
