"""Learns the game's words, and makes commands of them."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.profile import Profile
from harness.textfiles import read_text
from harness.tools.explore.forbidding import Ban
from harness.tools.explore.moves import fits_in_a_step, verb_of

NONSENSE = ("xqzzyv", "vkwqjx")
# Where a person would begin. A game that knows none of them still has its other text.
HELP = ("help", "commands", "?")
FIRST_COMMANDS = (*HELP, "look", "inventory")

_WORD = re.compile(r"(?<![\w'])[@+/]?[a-z]{1,20}(?![\w'])")
_TYPED_IN_A_STEP = re.compile(r'(?<!the admin )\btyp(?:es?|ing) "([^"<\n]+)"')
_NUMBERS = ("0", "1", "2", "10", "-1", "-2147483648", "2147483647", "4294967296", "9" * 30)
_AWKWARD = (
    *_NUMBERS,
    "me",
    "self",
    "all",
    "all.",
    "0.",
    ".",
    "'",
    "=",
    "%s%s%n",
    "$n$",
    "x" * 240,
    "x" * 2000,
)
_ANSWERS = ("", "", "y", "n", "q", "0", "1", "1", "2", "3")
_MOST_HINTS = 15  # from one reply
_MOST_REPLIES = 30


def words_in(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(text.lower())))


def commands_in_features(folder: Path) -> list[str]:
    files = [f for f in sorted(folder.rglob("*.feature")) if "/." not in f"/{f.relative_to(folder)}"]
    return [
        command for file in files if file.is_file() for command in _TYPED_IN_A_STEP.findall(read_text(file))
    ]


@dataclass
class Verb:
    uses: int = 0
    replies: set[str] = field(default_factory=set)
    hints: list[str] = field(default_factory=list)  # the words of those replies
    hints_tried: int = 0
    arguments: list[str] = field(default_factory=list)  # those that were given, or that brought news

    @property
    def wear(self) -> float:
        return self.uses / (1 + len(self.replies))


class Vocabulary:
    """Dictionaries and lists, as the order of a set would differ from run to run."""

    def __init__(self, profile: Profile, commands: Iterable[str], password: str) -> None:
        self.verbs: dict[str, Verb] = {}
        self._ban = Ban(profile)
        self.given_up: set[str] = set()
        self._errors, self._password = profile.log.errors, password.lower()
        self._given: dict[str, None] = {}  # verbs that stay, though the game refuses them in some places
        self.nouns: list[str] = []
        self.known: set[str] = set()
        self.listed: list[str] = []  # words of the help that have not been tried as verbs
        self.untried: list[str] = []  # any others
        self.was_listed: set[str] = set()
        for command in filter(self.allows, [*profile.explore.words, *commands]):
            word, _, argument = command.strip().partition(" ")
            verb = self.verbs.setdefault(word.lower(), Verb())
            verb.arguments += [argument] * (argument not in ["", *verb.arguments])
            self.read(command)
        self._given = dict.fromkeys(words.split()[0].lower() for words in profile.explore.words)

    def allows(self, command: str) -> bool:
        """A game may log a command, which must not then pass for an error."""
        return (
            fits_in_a_step(command)
            and not self._ban.covers(command)
            and verb_of(command) not in self.given_up
            and not any(error.search(command) for error in self._errors)
            and not (self._password and self._password in command.lower())
        )

    def give_up(self, word: str) -> None:
        self.given_up.add(word)
        self.verbs.pop(word, None)

    def read(self, text: str, *, is_help: bool = False) -> None:
        words = words_in(text)
        new = [word for word in words if word not in self.known]
        self.known.update(new)
        self.nouns += new
        self.untried += new
        if is_help:
            self.listed += [word for word in words if word not in self.was_listed]
            self.was_listed.update(words)

    def note_reply(self, command: str, sights: Sequence[str], text: str, *, is_news: bool) -> None:
        word = verb_of(command)
        if not word or not self.allows(word):
            return
        verb = self.verbs.setdefault(word, Verb())
        verb.uses += 1
        if len(verb.replies) < _MOST_REPLIES and not verb.replies.issuperset(sights[:1]):
            verb.replies.add(sights[0])
            known = {*verb.hints, *words_in(command)}
            verb.hints += [hint for hint in words_in(text) if hint not in known][:_MOST_HINTS]
        if is_news:
            self.note_news(command)

    def note_news(self, command: str) -> None:
        verb, argument = self.verbs.get(verb_of(command)), command.partition(" ")[2]
        if verb and argument and argument not in verb.arguments:
            verb.arguments.append(argument)

    def note_refusal(self, command: str) -> None:
        word = verb_of(command)
        if word in self._given:
            self.tire(word, 1)
        elif word in self.verbs and (word == command.lower() or not self.verbs[word].replies):
            del self.verbs[word]

    def tire(self, word: str, uses: int) -> None:
        if word in self.verbs:
            self.verbs[word].uses += uses

    def command(
        self, dice: random.Random, screen: Sequence[str], names: Sequence[str], *, asked: bool
    ) -> str:
        """`screen` has the words that came lately. `asked`: the game seems to await an answer."""
        for _ in range(100):
            if asked and dice.random() < 0.7:
                command = dice.choice(dice.choice([_ANSWERS, _ANSWERS, screen or _ANSWERS, _AWKWARD]))
            else:
                command = self._make(dice, screen, names, may_try=not asked)
            if self.allows(command):
                return command
        return ""

    def _make(
        self, dice: random.Random, screen: Sequence[str], names: Sequence[str], *, may_try: bool
    ) -> str:
        for words, share in ((self.listed, 0.5), (self.untried, 0.04 if self.verbs else 1)):
            if may_try and words and dice.random() < share:
                return words.pop(dice.randrange(len(words)))
        if not self.verbs or (screen and dice.random() < 0.04):  # An exit may be a verb only here.
            return dice.choice(screen or NONSENSE)
        word = min(dice.choices(list(self.verbs), k=2), key=lambda word: self.verbs[word].wear)
        verb = self.verbs[word]
        share = 0.6 if verb.hints_tried < len(verb.hints) else 0.2  # The first try may have been badly timed.
        if may_try and verb.hints and dice.random() < share:  # A reply often lists what will do.
            verb.hints_tried += 1
            return f"{word} {verb.hints[(verb.hints_tried - 1) % len(verb.hints)]}"
        return self.with_arguments(word, dice, screen, names)

    def with_arguments(
        self, word: str, dice: random.Random, screen: Sequence[str], names: Sequence[str]
    ) -> str:
        verb = self.verbs[word]
        sources = [verb.hints, verb.arguments, screen, self.nouns, names, _NUMBERS, _AWKWARD]
        shares = [share * bool(words) for share, words in zip((6, 2, 2, 1, 2, 1, 3), sources, strict=True)]
        [count] = dice.choices(range(4), (6, 10, 3, 1))
        return " ".join([word, *(dice.choice(words) for words in dice.choices(sources, shares, k=count))])

    def merge(self, other: "Vocabulary") -> None:
        self.given_up |= other.given_up
        for word, theirs in other.verbs.items():
            self.verbs[word] = max(theirs, self.verbs.get(word, theirs), key=lambda verb: len(verb.replies))
        self.listed = _left(self.listed, self.was_listed, other.listed, other.was_listed)
        self.untried = _left(self.untried, self.known, other.untried, other.known)
        self.nouns = list(dict.fromkeys([*self.nouns, *other.nouns]))
        self.known |= other.known
        self.was_listed |= other.was_listed


def _left(ours: list[str], we_know: set[str], theirs: list[str], they_know: set[str]) -> list[str]:
    """The words that neither side has tried."""
    tried = (we_know - set(ours)) | (they_know - set(theirs))
    return [word for word in dict.fromkeys([*ours, *theirs]) if word not in tried]
