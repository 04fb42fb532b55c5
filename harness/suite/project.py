"""A project's folder and its settings, wherever the command was typed."""

from contextlib import chdir
from pathlib import Path
from typing import Any

from behave import configuration

from harness import behave_ini


def project_of(runner: Any) -> Path:
    """The folder that holds features/ and fixtures/. steps/ may be beside them, or inside features/."""
    folder = Path(runner.base_dir)
    return folder.parent if folder.name == "features" else folder


def user_data_of(project: Path) -> dict[str, str]:
    """As behave would read it in that folder."""
    behave_ini.install()
    found: dict[str, Any] = {}
    with chdir(project):
        configuration.load_configuration(found)
    return dict(found.get("userdata") or {})


def adopt_settings(runner: Any) -> None:
    """behave reads only the working folder's behave.ini, and would test the default game from any other."""
    project, config = project_of(runner), runner.config
    if not project.samefile(".") and (user_data := user_data_of(project)):
        config.defaults["userdata"] = user_data
        config.userdata.clear()
        config.update_userdata(user_data)
