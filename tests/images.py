"""Fixtures that name the local images, and make them first if need be."""

import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts" / "local-image"


def _ensure(kind, name):
    # The script locks, so parallel workers wait for one another.
    done = subprocess.run([SCRIPT, kind], capture_output=True, text=True)
    if done.returncode:
        pytest.fail(f"Could not make {name}:\n{done.stderr}", pytrace=False)
    return name


@pytest.fixture(scope="session")
def python_image():
    return _ensure("python", "mud-harness-local/python:3.11")


@pytest.fixture(scope="session")
def postgresql_image():
    return _ensure("postgresql", "mud-harness-local/postgresql:15")


@pytest.fixture(scope="session")
def old_glibc_image():
    return _ensure("old-glibc", "mud-harness-local/glibc:2.31")


@pytest.fixture(scope="session")
def mariadb_image():
    return _ensure("mariadb", "mud-harness-local/mariadb:10.11")
