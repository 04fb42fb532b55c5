"""The plain `behave` command that repeats one run."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence

from harness.engine.settings import Settings
from harness.profile import Profile
from harness.running.suite import Suite
from harness.textfiles import read_text

_SECRET = re.compile("PASS|PWD|SECRET|TOKEN|KEY|AUTH|CRED|URL|DSN", re.IGNORECASE)


class Reproducer:
    """Adds to a run's own rerun line what only the command knows: its flags, folder and environment."""

    def __init__(self, suite: Suite, given: Mapping[str, str], tags: Sequence[str]) -> None:
        self._project = suite.project
        self._flags = [f"--tags={tag}" for tag in tags]
        for key, value in given.items():
            if key not in Settings.names():
                self._flags += ["-D", f"{key}={value}"]
        variables = [name for name in _variables_of(suite.setup_of().profile) if name in os.environ]
        self._shown = [
            f"{name}={shlex.quote(os.environ[name])}" for name in variables if not _SECRET.search(name)
        ]
        self._hidden = [name for name in variables if _SECRET.search(name)]

    def command(self, location: str, rerun: str) -> str:
        words = ["behave", os.path.relpath(self._project / location), *shlex.split(rerun)[2:], *self._flags]
        note = [f" # with the same {', '.join(self._hidden)}"] if self._hidden else []
        return " ".join([*self._shown, shlex.join(words), *note])


def _variables_of(profile: Profile) -> list[str]:
    """The environment variables that the profile shows to matter."""
    named = [name for file in profile.files for name in re.findall(r"\{env\.(\w+)\}", read_text(file))]
    return list(dict.fromkeys([*profile.container.pass_env, *named]))
