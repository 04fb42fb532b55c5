"""Findings as a feature file."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from harness.errors import CouldNotTell
from harness.gherkin.scenarios import Scenario, scenario_text
from harness.report.words import one_line
from harness.tools.explore.shrinking import Finding

_LONGEST_NAME = 160


def require_room(file: Path) -> None:
    """Before the search, whose findings would otherwise have nowhere to go."""
    if file.suffix != ".feature":
        raise CouldNotTell(f"--out must end in .feature, or behave would not run it: {file}")
    if os.path.lexists(file):
        raise CouldNotTell(f"{file} exists, and `explore` overwrites nothing. Give --out another name.")
    if not file.parent.is_dir() or not os.access(file.parent, os.W_OK):
        raise CouldNotTell(f"Cannot write {file}: {file.parent} is not a folder that may be written to.")


def name_of(finding: Finding) -> str:
    return one_line(f"{finding.cause.kind.capitalize()}: {finding.cause.title}")[:_LONGEST_NAME].rstrip()


def feature_text(findings: Sequence[Finding], start: Scenario, seed: int, *, confirmed: bool = True) -> str:
    claim = "Each scenario fails until its cause is mended" if confirmed else "None is shrunk or confirmed"
    heading = (
        f"Feature: Found by exploring from {one_line(start.location)}\n"
        f"  {claim}. They were found with: -D seed={seed}\n"
    )
    return "\n".join([heading, *(scenario_text(name_of(f), start.tags, f.steps) for f in findings)])


def write(text: str, wanted: Path | None, scratch: Path) -> Path:
    """In the scratch folder if no file is wanted, or if that one can no longer be made."""
    if wanted and _create(wanted, text, (OSError,)):
        return wanted
    scratch.mkdir(exist_ok=True)
    files = (scratch / f"explored-{number}.feature" for number in count(1))
    return next(file for file in files if _create(file, text, (FileExistsError,)))


def _create(file: Path, text: str, excuses: tuple[type[OSError], ...]) -> bool:
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except excuses:
        return False
    return True
