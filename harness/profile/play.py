"""The sections on playing: dialogues, turns and menus."""

import re
from dataclasses import dataclass, field

from harness.profile.building import Invalid, require_positive

YES_OR_NO = re.compile(r"(?im)\by(?:es)?[\])]? ?(?:/|,|or) ?[\[(]?no?\b[\])?:>. ]*")


@dataclass(frozen=True)
class Exchange:
    """Wait for a prompt, then answer it. Either half may be left out."""

    expect: re.Pattern[str] | None = None
    send: str | None = None
    optional: bool = False

    def __post_init__(self) -> None:
        if self.expect is None and self.send is None:
            raise Invalid("needs expect, send or both.")
        if self.optional and self.expect is None:
            raise Invalid("needs an expect beside it.", "optional")


@dataclass(frozen=True)
class Login:
    log_on: tuple[Exchange, ...]
    enter_game: tuple[Exchange, ...] = ()
    log_off: tuple[Exchange, ...] = ()
    create: tuple[Exchange, ...] = ()
    refusals: tuple[re.Pattern[str], ...] = ()
    password: str = "harness-pw-7391"
    timeout_seconds: float = 30  # of game time, for each prompt

    def __post_init__(self) -> None:
        require_positive(self, "timeout_seconds")
        for name in ("log_on", "enter_game", "log_off", "create"):
            dialogue = getattr(self, name)
            required = [exchange for exchange in dialogue if not exchange.optional]
            if dialogue and (dialogue[-1].optional or not required):
                raise Invalid(
                    "cannot end with an optional prompt: nothing would show that it is not coming.", name
                )
            for index, exchange in enumerate(dialogue[:-1]):
                if exchange.optional and dialogue[index + 1].expect is None:
                    raise Invalid("is optional, so the next line needs an expect.", name, index)


@dataclass(frozen=True)
class KeepAlive:
    send: str
    seconds: float

    def __post_init__(self) -> None:
        require_positive(self, "seconds")


@dataclass(frozen=True)
class AnsweredCommand:
    """A command, and what shows that it has run."""

    send: str
    expect: re.Pattern[str]


@dataclass(frozen=True)
class Turn:
    seconds: float
    marker: re.Pattern[str] | None = None
    setting: str | None = None  # the server setting that holds the round's length
    setting_scale: float = 1  # that setting's units in one second
    real_seconds: float | None = None  # a shorter round for the real clock, through that setting
    reply_seconds: float = 0.5  # the longest that the server takes to answer a free command
    wait_turns: int = 3  # how long to wait for text
    keep_alive: KeepAlive | None = None
    fence: AnsweredCommand | None = None  # a harmless one, whose reply answers all that was typed before
    queue_per_round: bool = False  # each round runs the oldest command that was not answered at once
    question: re.Pattern[str] = re.compile(f"{YES_OR_NO.pattern}$")  # the next line is its answer
    tries: int = 100  # how often to type a command until something is seen

    def __post_init__(self) -> None:
        require_positive(
            self, "seconds", "setting_scale", "real_seconds", "reply_seconds", "wait_turns", "tries"
        )
        if self.real_seconds and not self.setting:
            raise Invalid("needs turn.setting, the server setting that shortens the round.", "real_seconds")
        if self.fence and self.queue_per_round:
            raise Invalid(
                "cannot stand beside queue_per_round: in such a game it would overtake the queued commands. "
                "To take an inherited key away, set it to false.",
                "fence",
            )


@dataclass(frozen=True)
class Timer:
    seconds: float | None = None  # with a marker, about how long
    marker: re.Pattern[str] | None = None
    delay_seconds: float | None = None  # how late its vitals come, if not vitals.delay_seconds

    def __post_init__(self) -> None:
        require_positive(self, "seconds")
        if self.seconds is None and self.marker is None:
            raise Invalid("needs seconds or a marker.")
        if (self.delay_seconds or 0) < 0:
            raise Invalid("must be 0 or more.", "delay_seconds")


@dataclass(frozen=True)
class Admin:
    name: str
    fields: dict[str, int | float | str] = field(default_factory=dict)
    commands: tuple[str, ...] = ()  # typed after entering the game
    seeded: bool = True  # false for one that the game has already
    password: str | None = None
    reload: AnsweredCommand | None = None

    def __post_init__(self) -> None:
        if self.seeded and self.password is not None:
            raise Invalid("needs seeded = false: a seeded character gets login.password.", "password")
        if self.fields and not self.seeded:
            raise Invalid("has no effect with seeded = false.", "fields")


@dataclass(frozen=True)
class Creature:
    pattern: re.Pattern[str]  # each named group is one of its numbers
    poll: str | None = None  # a command that shows them

    def __post_init__(self) -> None:
        if not self.pattern.groupindex:
            raise Invalid("needs a named group, such as (?P<hp>\\d+).", "pattern")


@dataclass(frozen=True)
class Menu:
    row: re.Pattern[str] = re.compile(r"^ *(?P<key>\w{1,3})[.)] +(?P<label>.*\S)", re.MULTILINE)
    greyed: re.Pattern[str] = re.compile(r"\x1b\[(?:0?;)?(?:2|90|1;30)m")  # on the row with its colour codes
    separator: str = " "  # between the keys of a multiple choice

    def __post_init__(self) -> None:
        if not {"key", "label"} <= self.row.groupindex.keys():
            raise Invalid("needs the named groups key and label.", "row")
