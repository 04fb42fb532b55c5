"""The catalogue of phrases, as a listing and as docs/steps.md.

To bring that page up to date: python -m harness.steps.manual > docs/steps.md
"""

import inspect
import re
import sys
from collections.abc import Mapping, Sequence
from importlib import resources
from textwrap import dedent, fill, indent

from harness.errors import CouldNotTell, did_you_mean
from harness.gherkin import grammar
from harness.gherkin.matching import LibraryPhrase
from harness.gherkin.profile_phrases import typed
from harness.steps.expressions import expressions_of
from harness.steps.phrases import catalogue

# In the order in which a scenario needs them. Any other topic follows these.
_TOPICS = ("seeding", "server", "playing", "menus", "vitals", "text", "creatures", "log", "database")
_PROFILE = "profile"
_PLAYER = "Ann"
_WIDTH = 100


def search(word: str, phrases: Mapping[str, Sequence[str]] | None = None) -> list[LibraryPhrase]:
    """The entries that have it in their topic, phrase, example or note. `phrases` are a profile's."""
    entries = catalogue + [
        LibraryPhrase(_PROFILE, typed(phrase, steps), "\n".join(steps), "", None, False, False, None)
        for phrase, steps in (phrases or {}).items()
    ]
    found = [entry for entry in entries if word.casefold() in _words_of(entry)]
    if not found:
        known = sorted({other for entry in entries for other in re.findall(r"[a-z]+", _words_of(entry))})
        raise CouldNotTell(f'No phrase has "{word}" in it.{did_you_mean(word, known)}')
    return found


def example(entry: LibraryPhrase) -> str:
    step, _, table = entry.example.partition("\n")
    return f"{step}\n{indent(dedent(table), '  ')}".rstrip()


def for_player(entry: LibraryPhrase, step: str) -> str:
    """A step of the entry's phrase, said of a named player."""
    line, newline, table = step.partition("\n")
    match = re.fullmatch(grammar.parse(entry.phrase)[0], line)
    assert match and entry.named
    values = {**match.groupdict(), "who": _PLAYER}
    return re.sub(r"\{(\w+):\w+\}", lambda field: values[field[1]], entry.named) + newline + table


def listing(entries: Sequence[LibraryPhrase]) -> str:
    blocks = []
    for title, members in _by_topic(entries):
        blocks.append(f"{title}\n{'-' * len(title)}")
        for entry in members:
            lines = [fill(_note(entry).replace("`", ""), _WIDTH)] if _note(entry) else []
            in_profile = entry.topic == _PROFILE
            lines.append(
                f"Stands for:\n{indent(entry.example, '  ')}" if in_profile else f"Example: {example(entry)}"
            )
            if entry.named:
                lines.append(f"By name: {grammar.readable(entry.named)}")
            blocks.append("\n".join([grammar.readable(entry.phrase), indent("\n".join(lines), "    ")]))
    return "\n\n".join(blocks)


def as_data(entries: Sequence[LibraryPhrase]) -> list[dict[str, object]]:
    return [
        {
            "topic": entry.topic,
            "phrase": grammar.readable(entry.phrase),
            "by_name": entry.named and grammar.readable(entry.named),
            "expressions": expressions_of(entry),
            "note": _note(entry),
            "example": None if entry.topic == _PROFILE else example(entry),
            "stands_for": entry.example.split("\n") if entry.topic == _PROFILE else None,
        }
        for _, members in _by_topic(entries)
        for entry in members
    ]


def page() -> str:
    blocks = [resources.files(__package__).joinpath("preface.md").read_text(encoding="utf-8").rstrip()]
    for title, members in _by_topic(catalogue):
        blocks.append(f"## {title}")
        for entry in members:
            steps = [example(entry), *([for_player(entry, example(entry))] if entry.named else [])]
            gherkin = "\n".join(f"* {step}" for step in steps)
            blocks += [f"### `{grammar.readable(entry.phrase)}`", _note(entry), f"```gherkin\n{gherkin}\n```"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _by_topic(entries: Sequence[LibraryPhrase]) -> list[tuple[str, list[LibraryPhrase]]]:
    topics: dict[str, list[LibraryPhrase]] = {topic: [] for topic in _TOPICS}
    for entry in entries:
        topics.setdefault(entry.topic, []).append(entry)
    return [(_title(topic), members) for topic, members in topics.items() if members]


def _title(topic: str) -> str:
    if topic == _PROFILE:
        return "The profile's own phrases"
    return sys.modules[f"{__package__}.{topic}"].__doc__ or topic


def _note(entry: LibraryPhrase) -> str:
    alone = " Its scenario gets a server of its own." if entry.own_server else ""
    return " ".join((inspect.cleandoc(entry.note) + alone).split())


def _words_of(entry: LibraryPhrase) -> str:
    phrases = [grammar.readable(phrase) for phrase in (entry.phrase, entry.named) if phrase]
    return "\n".join([entry.topic, _title(entry.topic), *phrases, entry.example, entry.note]).casefold()


if __name__ == "__main__":
    print(page(), end="")
