"""Flags and exit codes that several commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from harness.timeline import Verdict

_SETTINGS = {
    "profile": "a bundled profile's name, or the path of a TOML file",
    "runtime": "process (default), container or attach",
    "clock": "stepped (default) or real",
    "seed": "fixes the server's randomness and start date (default 1)",
    "phase": "seconds of game time between the server's start and the first login",
    "database": "a database URL, in place of the profile's",
}


def add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings", "These override [behave.userdata] in behave.ini.")
    for name, meaning in _SETTINGS.items():
        group.add_argument(f"--{name}", help=meaning)
    group.add_argument(
        "-D",
        "--define",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting or user data, as in behave",
    )


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a folder, a feature file, or FILE:LINE")
    parser.add_argument("-t", "--tags", action="append", default=[], help="a tag expression, as in behave")


def settings_of(args: argparse.Namespace) -> dict[str, str]:
    defined = {
        key: value if equals else "true" for key, equals, value in (d.partition("=") for d in args.define)
    }
    return defined | {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}


def exit_code(verdicts: Iterable[Verdict]) -> int:
    """A failure is certain whatever else is not, so it comes first. No verdict means that nothing ran."""
    seen = set(verdicts)
    if "failed" in seen:
        return 1
    return 0 if seen == {"passed"} else 2


def project_here(args: argparse.Namespace) -> tuple[Path, dict[str, str]]:
    """The project around the working folder, and its settings with the flags on top."""
    from harness.gherkin.project import user_data_of

    here = Path.cwd()
    project = next((folder for folder in (here, *here.parents) if (folder / "behave.ini").is_file()), here)
    return project, {**user_data_of(project), **settings_of(args)}
