"""A project's folder and its settings, wherever the command was typed."""

import os
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

from behave import configuration
from behave.exception import ConfigError

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.gherkin import behave_ini
from harness.gherkin.matching import use_phrases
from harness.gherkin.problems import Problem
from harness.names import fold

_USER_DATA = "behave.userdata"


def project_of(runner: Any) -> Path:
    """The folder that holds features/ and fixtures/. steps/ may be beside them, or inside features/."""
    folder = Path(runner.base_dir)
    return folder.parent if folder.name == "features" else folder


def user_data_of(project: Path) -> dict[str, str]:
    """As behave would read it in that folder."""
    behave_ini.install()
    found: dict[str, Any] = {}
    with chdir(project):
        try:
            configuration.load_configuration(found)
        except ConfigError as error:
            raise CouldNotTell(str(error)) from None
    return dict(found.get("userdata") or {})


def adopt_settings(runner: Any) -> None:
    """behave reads only the working folder's behave.ini, and would test the default game from any other."""
    project, config = project_of(runner), runner.config
    if not project.samefile(".") and (user_data := user_data_of(project)):
        config.defaults["userdata"] = user_data
        config.userdata.clear()
        config.update_userdata(user_data)


def adopt_phrases(runner: Any) -> None:
    try:
        profile = cached_profile(Settings.parse(runner.config.userdata).profile, project_of(runner).resolve())
    except CouldNotTell:
        return  # Each scenario reports it, unless a hook has written the profile by then.
    use_phrases(profile.phrases)


def ignored_settings(project: Path) -> Iterator[Problem]:
    """Those in a section of behave.ini where behave ignores them, so that the default game is tested."""
    for file in dict.fromkeys([Path("behave.ini"), Path(os.path.relpath(project / "behave.ini"))]):
        if file.is_file():
            yield from _ignored_in(file)


def _ignored_in(file: Path) -> Iterator[Problem]:
    for section, key, line in behave_ini.keys_in(file):
        # Other sections may be another tool's.
        meant_for_behave = fold(section).startswith(("behave", "user"))
        if meant_for_behave and section != _USER_DATA and key.lower() in Settings.names():
            text = f"Under [{section}], {key} would be ignored. Put it under [{_USER_DATA}]."
            yield Problem(str(file), line, text)
