import functools
import shutil
import subprocess

import pytest

from tests.crashes.support import HERE, Games

FLAGS = {
    "plain": ["-g"],
    "optimised": ["-g", "-O2", "-fno-optimize-sibling-calls"],
    "fixed address": ["-g", "-no-pie"],
    "no lines": [],
    "address": ["-g", "-fsanitize=address"],
    "undefined": ["-g", "-fsanitize=undefined"],
}


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Gives the folder that has game.c, built in that way, and game.py."""
    root = tmp_path_factory.mktemp("games")
    for name in ("game.c", "game.py", "spells.cpp"):
        shutil.copy(HERE / name, root)
    subprocess.run(
        ["g++", "-g", "-shared", "-fPIC", "spells.cpp", "-o", "libspells.so"], cwd=root, check=True
    )

    @functools.cache
    def build(kind):
        command = ["gcc", "-w", *FLAGS[kind], "game.c", "-L.", "-lspells", "-Wl,-rpath,$ORIGIN", "-o", kind]
        subprocess.run(command, cwd=root, check=True)

    return root, build


@pytest.fixture
def games(build):
    return Games(*build)
