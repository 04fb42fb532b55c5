"""Runs server.prepare and server.after_prepare, unless the cache in prepared.py has what they make."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from harness.profile import fill
from harness.runtime import layout, prepared
from harness.runtime.folder_state import FolderState
from harness.runtime.hashing import digest, file_digest
from harness.runtime.interface import Setup, port_placeholder
from harness.runtime.resources import remove_scratch_folder, scratch_folder

_NO_FILE = re.compile(r"\{(?:python|database_\w+)\}")

_Commands = tuple[tuple[str, ...], ...]
_Values = Mapping[str, str]


class Twin(Protocol):
    """A runtime like the server's, in another folder."""

    def run(self, command: Sequence[str], values: _Values, *, stdin: str) -> str: ...

    def close(self) -> None: ...


@dataclasses.dataclass(frozen=True)
class Preparation:
    setup: Setup
    values: _Values
    twin_for: Callable[[Setup, _Values], AbstractContextManager[tuple[Twin, _Values]]]  # with its own values
    circumstances: Callable[[_Values], tuple[object, ...]]  # what else the commands' result depends on

    def folder(self) -> Path:
        """The cached one, with the copied files and all that the commands have made of them."""
        server, sources = self.setup.profile.server, layout.source_digests(self.setup, self.values)
        commands = server.prepare + server.after_prepare
        changes = None if server.prepare_inputs is None else self._changes_by_prepare(sources)

        def make(target: Path) -> None:
            with self._in_own_folder() as (folder, run):
                if changes:
                    prepared.apply_changes(changes, folder)
                run(server.after_prepare if changes else commands)
                layout.copy_tree(folder, target)

        return prepared.cached(self.setup.project, self._key(commands, sources), make)

    def _changes_by_prepare(self, sources: Mapping[str, str]) -> Path:
        server = self.setup.profile.server

        def make(target: Path) -> None:
            with self._in_own_folder() as (folder, run):
                before = FolderState(folder)
                run(server.prepare)
                prepared.keep_changes(folder, before.changes(), sources, target)

        inputs = prepared.inputs_among(sources, server.prepare_inputs or ())
        key = f"changes-{self._key(server.prepare, inputs)}"
        return prepared.cached(self.setup.project, key, make, lambda it: prepared.changes_fit(it, sources))

    def _key(self, commands: _Commands, sources: Mapping[str, str]) -> str:
        # These differ in every scenario, and must not make a difference to the result.
        steady = moved(self.values, "workdir") | {port_placeholder(n): "0" for n in self.setup.port_names}
        filled = [[fill(word, steady) for word in command] for command in commands]
        scripts = [file_digest(path) for path in scripts_in(commands, self.setup, steady)]
        return digest(filled, scripts, sources, *self.circumstances(steady))

    @contextmanager
    def _in_own_folder(self) -> Iterator[tuple[Path, Callable[[_Commands], None]]]:
        """So that nothing of this scenario gets into the cache."""
        setup = dataclasses.replace(self.setup, workdir=scratch_folder())
        try:
            with self.twin_for(setup, self.values) as (twin, values):

                def run(commands: _Commands) -> None:
                    for command in commands:
                        twin.run([fill(word, values) for word in command], values, stdin="")
                    twin.close()

                layout.copy_sources(setup, values)
                yield setup.workdir, run
        finally:
            remove_scratch_folder(setup.workdir)


def moved(values: _Values, workdir: str) -> dict[str, str]:
    return {name: str(text).replace(values["workdir"], workdir) for name, text in values.items()}


def scripts_in(commands: _Commands, setup: Setup, values: _Values) -> list[Path]:
    words = [word for command in commands for word in command if "{" in word]
    named = [setup.local_path(word, values) for word in words if not _NO_FILE.search(word)]
    return [path for path in named if _is_input(path, setup)]


def _is_input(path: Path, setup: Setup) -> bool:
    try:
        return path.is_file() and not path.is_relative_to(setup.workdir)
    except OSError:  # an inline script, too long for a file's name
        return False
