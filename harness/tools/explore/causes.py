"""Which failures are findings, and which findings are the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.runtime import SUCCESS
from harness.timeline import Timeline
from harness.tools.explore.moves import Moves, commands_in, verb_of
from harness.tools.outcomes import headline, shape

Kind = Literal["crash", "hang", "logged error", "broken invariant"]

NO_ROUNDS = "The server has stopped playing rounds"
# Any other failure may be what a command is for: a closed connection, a changed password.
_KINDS: dict[Kind, re.Pattern[str]] = {
    "crash": re.compile(r"The server (?:exited|was killed|ended|crashed|failed a check)"),
    "hang": re.compile(f"The server (?:spins|is stuck)|{NO_ROUNDS}"),
    "logged error": re.compile(r"The server logged an error"),
    "broken invariant": re.compile(r'The invariant ".*" does not hold'),
}
_FRAME = re.compile(r"^  (\S.*?) at (\S+:\d+)$", re.MULTILINE)
_PYTHON_FRAME = re.compile(r'File "(?:[^"]*/)?([^"/]+)", line (\d+), in (\S+)')
_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")
_WHEN = re.compile(r" on turn \d+| at the end")
_DATED = re.compile(r"^.{0,24}?\d\d?:\d\d:\d\d\S*(?: [AP]M| \d{4})?[ :]*")
_WORD = re.compile(r"[^\W\d_]+")
_FRAMES_COMPARED = 3
_COMMANDS_ECHOED = 4


@dataclass(frozen=True)
class Cause:
    kind: Kind
    title: str
    place: tuple[str, ...] = ()  # what must be equal
    words: tuple[str, ...] = ()  # of a logged line
    typed: frozenset[str] = frozenset()  # words that the line may only have repeated
    verb: str = ""  # of the command that brought it on at once, where nothing else tells it from another

    def is_same(self, other: "Cause") -> bool:
        return self.is_like(other) and self.verb == other.verb

    def is_like(self, other: "Cause") -> bool:
        """The verb may be innocent, which only shrinking shows."""
        typed = self.typed | other.typed
        mine, theirs = ([w for w in cause.words if not _repeats(w, typed)] for cause in (self, other))
        return (self.kind, self.place, mine) == (other.kind, other.place, theirs)


def _repeats(word: str, typed: frozenset[str]) -> bool:
    return word in typed or (len(word) > 20 and any(word in each for each in typed))  # Games cut long ones.


def is_shutdown(timeline: Timeline) -> bool:
    return re.match(f"The server {SUCCESS}(?! \\(\\w+Sanitizer)", timeline.message) is not None


def cause_of(timeline: Timeline, made: Moves, names: Sequence[str]) -> Cause | None:
    """`made` are the moves up to the one that failed."""
    message = timeline.message
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.match(message)), None)
    if timeline.verdict != "failed" or kind is None or is_shutdown(timeline):
        return None
    title = _WHEN.sub("", headline(message)).removesuffix(".")
    if message.startswith(NO_ROUNDS):
        return Cause(kind, NO_ROUNDS, (NO_ROUNDS,)) if _ends_with_a_bystander(made) else None
    if kind == "broken invariant":
        title = title.partition(" does not hold")[0] + " does not hold"
        return Cause(kind, title, (title,))
    if kind == "logged error":
        return _logged(message.split("\n\n")[1], made, names)
    if kind == "hang":  # It is caught anywhere in its loop, and in any function that the loop calls.
        return _by_verb(kind, title.partition(":")[0], made)
    frames = _FRAME.findall(message.partition("\n\nIts last lines:")[0])
    place = [" at ".join(frame) for frame in frames[:_FRAMES_COMPARED]] or _raised(message)
    if not place:
        return _by_verb(kind, title, made)
    return Cause(kind, f"{title} in {place[0]}", (title, *place))


def _by_verb(kind: Kind, title: str, made: Moves) -> Cause:
    verb = verb_of(made[-1].text) if made and made[-1].action == "type" else ""
    return Cause(kind, f'{title} after "{verb}"' if verb else title, (title,), verb=verb)


def _ends_with_a_bystander(made: Moves) -> bool:
    """One who has typed may be in a menu, an editor or the lobby, where rounds do not show."""
    own = [move.action for move in made if move.who == made[-1].who and move.action != "wait"]
    return own[-1:] == ["enter"] and made[-1].action == "wait"


def _logged(record: str, made: Moves, names: Sequence[str]) -> Cause:
    if place := _raised(record):
        return Cause("logged error", " ".join([*place[1:], "in", place[0]]), tuple(place))
    line = _DATED.sub("", record.strip().splitlines()[0])
    arguments = [command.partition(" ")[2] for command in commands_in(made)[-_COMMANDS_ECHOED:]]
    typed = frozenset(_WORD.findall(" ".join([*arguments, *names]).lower()))
    return Cause("logged error", line, (), tuple(_WORD.findall(shape(line).lower())), typed)


def _raised(text: str) -> list[str]:
    """The innermost frame of a Python traceback, and its exception."""
    frames = _PYTHON_FRAME.findall(text)
    return ["{2} at {0}:{1}".format(*frames[-1]), *_EXCEPTION.findall(text)[-1:]] if frames else []
