"""Which failures are findings, and which findings are the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.runtime import SUCCESS
from harness.timeline import Timeline
from harness.tools.explore.moves import Moves, commands_in, verb_of
from harness.tools.outcomes import headline, shape

Kind = Literal["crash", "hang", "failed check", "logged error", "broken invariant"]

_NO_ROUNDS = "The server has stopped playing rounds"
# Any other failure may be what a command is for: a closed connection, a changed password.
_KINDS: dict[Kind, re.Pattern[str]] = {
    "crash": re.compile(r"The server (?:exited|was killed|ended|crashed)"),
    "hang": re.compile(f"The server (?:spins|is stuck)|{_NO_ROUNDS}"),
    "failed check": re.compile(r"The server failed a check by"),
    "logged error": re.compile(r"The server logged an error"),
    "broken invariant": re.compile(r'The invariant ".*" does not hold'),
}
_FRAME = re.compile(r"^  (\S.*?) at (\S+:\d+)$", re.MULTILINE)
_STANDARD_LIBRARY = re.compile(r"/lib(?:64)?/python\d[\d.]*t?/|/include/c\+\+/|^/usr/include/")
_BARE_FRAME = re.compile(r"^  ([^\s?].*) in (?!lib)\S+$", re.MULTILINE)
_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")
_FLOOD = re.compile(r"The server (?:wrote more than|sent more than|is not reading)")
_SILENCE = "The server has no timer for another round, so it may hang."
_LATE = "This came while the harness waited for a late reply. "
_DEATH = "Within a turn of that"
_WHEN = re.compile(r" on turn \d+| at the end")
_DATED = re.compile(r"^.{0,24}?\d\d?:\d\d:\d\d\S*(?: [AP]M| \d{4})?[ :]*")
_WORD = re.compile(r"[^\W\d_]+")
_COMMANDS_ECHOED = 4


@dataclass(frozen=True)
class Cause:
    kind: Kind
    title: str
    place: tuple[str, ...] = ()  # what must be equal
    words: tuple[str, ...] = ()  # of a logged line
    typed: frozenset[str] = frozenset()  # words that the line may only have repeated
    hint: str = ""  # a function or the last verb, where nothing better tells it from another

    def is_same(self, other: "Cause") -> bool:
        return self.is_like(other) and self.hint == other.hint

    def is_like(self, other: "Cause") -> bool:
        """A hint may change as a finding is shrunk."""
        typed = self.typed | other.typed
        mine, theirs = ([w for w in cause.words if not _repeats(w, typed)] for cause in (self, other))
        return (self.kind, self.place, mine) == (other.kind, other.place, theirs)


def _repeats(word: str, typed: frozenset[str]) -> bool:
    return word in typed or (len(word) > 20 and any(word in each for each in typed))  # Games cut long ones.


def is_shutdown(timeline: Timeline) -> bool:
    return re.match(f"The server {SUCCESS}(?! \\(\\w+Sanitizer)", timeline.message) is not None


def shows_no_rounds(timeline: Timeline) -> bool:
    return re.match(rf"{_NO_ROUNDS}|Turn \d+ never ended: no round", timeline.message) is not None


def sign_of_a_hang(timeline: Timeline) -> str | None:
    """A scenario that meets one is "could not tell", so it can be no finding."""
    if _FLOOD.match(timeline.message):
        return headline(timeline.message).partition(", which is the limit")[0] + "."
    return "The server fell silent, with no timer set." if _SILENCE in timeline.message else None


def late_failure(timeline: Timeline) -> Timeline | None:
    """Trouble that came after a scenario's last step is "could not tell". With a wait it would fail."""
    before, _, failure = timeline.message.partition(_LATE)
    return replace(timeline, verdict="failed", message=failure) if failure and not before else None


def cause_of(timeline: Timeline, made: Moves, names: Sequence[str]) -> Cause | None:
    """`made` are the moves up to the one that failed."""
    message = timeline.message
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.match(message)), None)
    if timeline.verdict != "failed" or kind is None or is_shutdown(timeline):
        return None
    title = _WHEN.sub("", headline(message)).removesuffix(".")
    if message.startswith(_NO_ROUNDS):
        return Cause(kind, _NO_ROUNDS, (_NO_ROUNDS,)) if _ends_with_a_bystander(made) else None
    if kind == "broken invariant":
        title = title.partition(" does not hold")[0] + " does not hold"
        return Cause(kind, title, (title,))
    if kind == "logged error":
        return _logged(message, made, names)
    function, line = _innermost(message)
    if kind == "hang":  # It may be caught anywhere in its loop, even in a function that the loop calls.
        return _vague(kind, title.partition(":")[0], function, made)
    if not line:
        return _vague(kind, title, function, made)
    return Cause(kind, f"{title} in {function} at {Path(line).name}", (line,))


def _innermost(message: str) -> tuple[str, str]:
    """The function, and its file and line if the server was built with them. The game's own come first."""
    stacks = message.partition("\n\nIts last lines:")[0]
    if frames := _FRAME.findall(stacks):
        function, line = min(frames, key=lambda frame: bool(_STANDARD_LIBRARY.search(frame[1])))
        return function, line
    frame = _BARE_FRAME.search(stacks)
    return frame[1] if frame else "", ""


def _vague(kind: Kind, title: str, function: str, made: Moves) -> Cause:
    verb = verb_of(made[-1].text) if made and made[-1].action == "type" else ""
    hint = f" in {function}" if function else f' after "{verb}"' if verb else ""
    return Cause(kind, title + hint, (title,), hint=hint)


def _ends_with_a_bystander(made: Moves) -> bool:
    """One who has typed may be in a menu, an editor or the lobby, where rounds do not show."""
    own = [move.action for move in made if move.who == made[-1].who and move.action != "wait"]
    return own[-1:] in (["enter"], ["log on"]) and made[-1].action == "wait"


def _logged(message: str, made: Moves, names: Sequence[str]) -> Cause:
    _, record, rest = message.split("\n\n", 2)
    function, line = _innermost(rest)
    if line and (_DEATH not in rest or "Traceback" in record):  # A warning is one cause, whatever follows.
        what = ["A traceback", *_EXCEPTION.findall(message)][-1]
        return Cause("logged error", f"{what} in {function} at {Path(line).name}", (line,))
    line = _DATED.sub("", record.strip().splitlines()[0])
    arguments = [command.partition(" ")[2] for command in commands_in(made)[-_COMMANDS_ECHOED:]]
    typed = frozenset(_WORD.findall(" ".join([*arguments, *names]).lower()))
    return Cause("logged error", line, (), tuple(_WORD.findall(shape(line).lower())), typed)
