"""Reads a character's field back from its player file, or through the profile's command."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import Profile, fill
from harness.profile.state import PlayerFile
from harness.seeding.files import path_of, template_of
from harness.seeding.placeholders import Values

_PLACEHOLDER = re.compile(r"(\{[\w.]+\})")


def saved_outside_sql(
    profile: Profile, field: str, values: Values, workdir: Path, run: Callable[[Sequence[str], str], str]
) -> object:
    """`values` are the character's placeholders."""
    if command := profile.seeding.read_command:
        asked = {"name": values["name"], "character": values["character"], "field": field}
        return _last_value(run([fill(word, values) for word in command], json.dumps(asked)))
    for key, file in profile.seeding.files.items():
        if pattern := file.saved.get(field) or _pattern_from_template(profile, file, field):
            return _find(profile, key, field, pattern, path_of(file, values, workdir))
    raise CouldNotTell(
        f"The saved {field} cannot be read: no player file has {{field.{field}}}, "
        "and the profile has no seeding.read_command."
    )


def _last_value(output: str) -> object:
    for line in reversed(output.splitlines()):  # A warning may follow it.
        with suppress(ValueError):
            return json.loads(line)
    raise CouldNotTell(f"seeding.read_command printed no line of JSON:\n\n{output[-600:]}")


def _pattern_from_template(profile: Profile, file: PlayerFile, field: str) -> re.Pattern[str] | None:
    wanted = f"{{field.{field}}}"
    lines = "\n".join([template_of(profile, file), *file.lines.values()]).splitlines()
    if not (line := next((line for line in lines if wanted in line), None)):
        return None
    parts = _PLACEHOLDER.split(line.strip())
    parts[::2] = [r"[ \t]+".join(map(re.escape, re.split(r"\s+", text))) for text in parts[::2]]
    parts[1::2] = ["(.*?)" if name == wanted else ".*?" for name in parts[1::2]]
    return re.compile(rf"^[ \t]*{''.join(parts)}[ \t]*$", re.MULTILINE)


def _find(profile: Profile, key: str, field: str, pattern: re.Pattern[str], path: Path) -> object:
    try:
        text = path.read_text(profile.connection.encoding, "replace")
    except OSError as error:
        raise CouldNotTell(f"The saved {field} cannot be read from {path.name}: {error.strerror}.") from None
    found, omitted = [match[1] for match in pattern.finditer(text)], profile.seeding.files[key].omitted
    if len(found) == 1:
        return found[0]
    if not found and field in omitted:
        return omitted[field]
    advice = "" if found else f", or in seeding.files.{key}.omitted what it is when the game leaves it out"
    raise CouldNotTell(
        f"{len(found)} lines of {path.name} match '{pattern.pattern}', so the saved {field} is unknown. "
        f"Say in seeding.files.{key}.saved where it is{advice}."
    )
