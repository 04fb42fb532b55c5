"""The files from which editors complete a profile's keys and a feature's phrases."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile.schema import profile_schema
from harness.steps import manual
from harness.steps.expressions import PARAMETER_PATTERN, expressions_of, parameters_of
from harness.textfiles import write_atomically

SCHEMA = "profile.schema.json"
# Cucumber's language server reads this folder with no settings. It would take a Python phrase with a
# bracket or a full stop for a regular expression, and could not complete it.
PHRASES = "features/editor-phrases.js"

_MARK = "Written by mud-harness for editors. To bring it up to date, run: mud-harness init --refresh ."


def editor_files(phrases: Mapping[str, Sequence[str]]) -> dict[str, bytes]:
    """By their paths in a project. `phrases` are its profile's."""
    schema = json.dumps({"$comment": _MARK, **profile_schema()}, indent=1) + "\n"
    return {SCHEMA: schema.encode(), PHRASES: _step_definitions(phrases).encode()}


def refresh(project: Path, phrases: Mapping[str, Sequence[str]]) -> None:
    files = editor_files(phrases)
    for name in files:
        path = project / name
        if not path.resolve().is_relative_to(project.resolve()):
            raise CouldNotTell(f"{path} leads out of the project, through a link. Nothing was written.")
        if path.exists() and _MARK.encode() not in path.read_bytes():
            raise CouldNotTell(f"{path} is not one that mud-harness wrote. Nothing was written.")
    for name, content in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        write_atomically(project / name, content)


def _step_definitions(phrases: Mapping[str, Sequence[str]]) -> str:
    expressions = dict.fromkeys(
        each for entry in manual.search("", phrases) for each in expressions_of(entry)
    )
    names = sorted({name for expression in expressions for name in parameters_of(expression)})
    lines = [
        f"// {_MARK}",
        "// Cucumber's language server reads the phrases from here. Nothing runs this file.",
        "const defineParameterType = () => {}",
        "const Given = () => {}",
        "",
        *(f"defineParameterType({{ name: '{name}', regexp: /{PARAMETER_PATTERN}/ }})" for name in names),
        "",
        *(f"Given({_quoted(expression)})" for expression in expressions),
    ]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    """The language server undoes this escape, and leaves the expression's own backslashes as they are."""
    return "'" + text.replace("'", "\\'") + "'"
