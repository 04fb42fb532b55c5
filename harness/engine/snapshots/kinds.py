"""What is known about the templates of one server and profile. It is kept in the project between runs."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from harness.clock import library_folder
from harness.engine.setup import Setup
from harness.engine.snapshots.outside import Inputs
from harness.runtime import sources_of
from harness.runtime.folder_state import versions_under
from harness.runtime.hashing import digest
from harness.runtime.layout import OWN_FOLDER
from harness.textfiles import read_text

_VARIABLE = re.compile(r"\{env\.(\w+)\}")


class Kind:
    def __init__(self, setup: Setup, *, at_ready: bool) -> None:
        self.at_ready = at_ready
        self.seeded: set[str] = set()  # the paths that seeding has been seen to write
        self.with_command = True  # whether the seeding command can be frozen too
        self.is_checked = False
        self.refusal = ""  # why there can be no copies
        self.wasted = 0  # templates in a row that did not earn their boot
        self._file = setup.project / OWN_FOLDER / "snapshots" / f"{_name(setup, at_ready)}.json"
        with suppress(OSError, ValueError, LookupError, TypeError):  # It is only a cache.
            self._load(setup)

    def _load(self, setup: Setup) -> None:
        stored = json.loads(self._file.read_bytes())
        self.seeded = {str(path) for path in stored["seeded"]}
        sources = sources_of(setup.settings.runtime, setup.profile, setup.project, setup.values())
        if not Inputs(**stored["inputs"]).have_changed(sources):
            self.with_command, self.refusal = bool(stored["with_command"]), str(stored["refusal"])
            self.is_checked = not self.refusal

    def decide(self, inputs: Inputs | None, refusal: str = "") -> None:
        """It holds until the inputs change. With none it holds for this run."""
        self.is_checked, self.refusal = not refusal, refusal
        if inputs is None:
            return
        stored = {"seeded": sorted(self.seeded), "with_command": self.with_command, "refusal": refusal}
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            draft = self._file.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(stored | {"inputs": vars(inputs)}), encoding="ascii")
            draft.replace(self._file)


def _name(setup: Setup, at_ready: bool) -> str:
    texts = [read_text(Path(file)) for file in setup.profile.files]
    named = {"PATH", "LD_PRELOAD", *(name for text in texts for name in _VARIABLE.findall(text))}
    variables = [(name, os.environ.get(name)) for name in sorted(named)]
    settings, binaries = setup.settings, versions_under([library_folder()])
    engine = (settings.database or "").partition(":")[0]
    how = settings.runtime, settings.line_coverage
    return digest(texts, variables, how, engine, at_ready, sys.prefix, binaries)
