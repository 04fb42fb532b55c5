"""Generates scenarios. Hypothesis draws a plan, and a Writer turns it into steps while it is played.

The Writer reads the truth so far to guess what will be true, and often writes a near miss instead. Its
guesses need not be right: only the judge says what was true.
"""

import random
from dataclasses import dataclass

from hypothesis import strategies as st

from tests.oracle.game import BREW_ROUNDS, CHATTER, ROUND, SLOW
from tests.oracle.steps import END, Range, Step

HEROES = {"Ann": 20, "Bob": 47, "Cat": 50}
MAX_HP = 50
VITALS = {"HP": 0, "max HP": 1, "MP": 2}  # their places in the truth's lines

# What each command shows its player and the others, and the same as patterns.
REPLIES = {
    "look": ["quiet hall", *["woods of the far north", "hall Dust hangs"] * 2],
    "say plugh": ["murmur plugh", "murmurs plugh"],
    "cast": ["A spark flies"],
    "brew": ["put the kettle on", "kettle boils", "kettle boils"],
    "stats": ["Standing tall"],
    "xyzzy": ["Huh"],
    "drink": ["balm work", "swallows a balm", "balm"],
    "hit": ["You swing", "blow lands"],
    "write": ["pin up a note"],
    "pray": ["your blood"],
}
PATTERNS = {
    "quiet hall": r"^Dust \w+ in",
    "woods of the far north": r"woods \w+ the \w+ north",
    "kettle boils": r"kettle (boils|sings)\.$",
    "balm": r"b[aeiou]lm",
    "hall Dust hangs": r"hall.Dust",
}
# The replies to a poll and to a fence, two lines joined, and chatter.
NEAR_MISSES = ["Standing tall", "It is hour", "dummy has", "hall Dust hangs", "A bird sings"]
UNITS = {"seconds": 1000, "rounds": ROUND, "songs": CHATTER, "birds": CHATTER}  # The last has a marker.
LOGGED = ["balm for Ann", "balm for Bob", "balm for", "kettle boiled", "Listening"]
COMMANDS = [
    *["drink"] * 6,
    *["hit"] * 4,
    *["look", "brew", "write", "cast", "say plugh"] * 2,
    "stats",
    "xyzzy",
]

CHECKS = {}  # by phrase, the Writer's method that writes it
STANDING = {}  # the same for the checks that last to the scenario's end


def writes(*phrases, table=CHECKS):
    def register(method):
        table.update(dict.fromkeys(phrases, method))
        return method

    return register


@dataclass(frozen=True)
class Habits:
    pulsed: bool = False
    slow: str = "at_once"  # or "lag", or "queue"
    chatter: bool = False
    vitals: str = "every_round"
    turns: str = "timed"  # or "marker", or "prompt" where each prompt looks like a round's end
    # The rest do not change what a profile must say.
    echo: str = "none"
    wraps: bool = False
    phase: int = ROUND

    def __str__(self):
        return " ".join(f"{k}={int(v) if isinstance(v, bool) else v}" for k, v in vars(self).items())


@dataclass(frozen=True)
class Plan:
    habits: Habits
    players: int
    standing: str | None
    episodes: tuple  # each an action, a check, and a seed for their details
    seed: int = 0  # for all details


class Writer:
    def __init__(self, plan, truth, count_of):
        self._plan = plan
        self._truth = truth
        self._count_of = count_of
        self._names = list(HEROES)[: plan.players]
        self._online = []
        self._kicked = set()
        self._admin_is_on = False
        self._typed = []  # pairs of a player and a command
        self._random = random.Random(plan.seed)

    def batches(self):
        """Lists of steps. The steps of one list are written before the first of them is played."""
        for name in self._names[: self._random.choice([1, 3, 3, 3])][:: self._random.choice([1, -1])]:
            yield self._entering(name)
            if self._random.random() < 0.15:
                yield [Step('I wait "{turns}" turns', name, {"turns": 1})]
        if self._plan.standing in STANDING:
            yield [STANDING[self._plan.standing](self, self._plan.standing, self._anybody())]
        for action, check, seed in self._plan.episodes:
            self._random = random.Random(f"{action} {check} {seed} {self._plan.seed}")
            if not self._online:
                yield from self.log_on()
            if self._online:
                yield from getattr(self, action)()
                yield from self._checking(check)
        if self._online and self._plan.standing in ENDINGS:
            yield from getattr(self, self._plan.standing)()
        elif self._online and self._plan.standing:
            yield from self.command()
        yield [Step(END)]

    def _checking(self, phrase):
        if self._online or not phrase.startswith(
            ("I ", "my", "after", "within", "typing", 'the "{creature}"')
        ):
            yield from CHECKS[phrase](self, phrase, self._anybody() if self._online else None)

    # Actions

    def nothing(self):
        yield from ()

    def command(self, line=None, who=None):
        yield [self._typing(who or self._anybody(), line or self._random.choice(COMMANDS))]

    def commands(self):
        for _ in range(self._random.choice([2, 2, 3])):
            yield from self.command(who=self._random.choice(self._online))

    def silent_command(self):
        yield from self.command("sneak")

    def lost_source(self):
        yield from self.command(self._random.choice(["curse", "reload", "reload"]))

    def question(self):
        who = self._anybody()
        yield from self.command("pray", who)
        if self._random.random() < 0.6:
            yield from self._checking(self._random.choice(WHILE_ASKED))
        yield from self.command(self._random.choice("yn"), who)

    def wait(self):
        yield [Step('I wait "{turns}" turns', self._anybody(), {"turns": self._random.choice([1, 1, 2])})]

    def command_and_wait(self):
        yield from self.command()
        yield from self.wait()

    def wait_and_command(self):
        yield from self._random.choice([self.wait, self.server_runs])()
        yield from self.command(who=self._random.choice(self._online))

    def server_runs(self):
        yield [Step('the server runs for "{turns}" turns', values={"turns": self._random.choice([1, 2])})]

    def wait_a_span(self):
        who, span = self._anybody(), self._span()
        yield [Step('I wait "{turns}" {unit}', who, span), self._next_turn(who)]

    def server_runs_a_span(self):
        span = {"turns": self._random.choice([0.5, 4, 11]), "unit": "seconds"}
        yield [Step('the server runs for "{turns}" {unit}', values=span)]

    def reload(self):
        if not self._admin_is_on:
            self._admin_is_on = True
            yield [Step("the admin logs on", "Eve")]
        yield [Step("the server is reloaded", "Eve")]

    def log_on(self):
        for name in [name for name in self._names if name not in {*self._online, *self._kicked}][:1]:
            yield self._entering(name)

    def leave(self):
        yield from self._random.choice([self.nothing, self.command, self.command_and_wait])()
        who = self._anybody()
        self._online.remove(who)
        yield [Step(self._random.choice(["I log off", "I log off", "I drop the connection"]), who)]
        if self._random.random() < 0.7:
            yield from self.saved('"{name}"\'s saved {field} is {value}', who, who)

    def restart(self):
        yield from self._random.choice([self.nothing, self.command])()
        self._online.clear()
        self._kicked.clear()
        self._admin_is_on = False
        how = self._random.choice(["restarted", "stopped", "killed", 'down for "{turns}" {unit}'])
        yield [Step(f"the server is {how}", values={"turns": 2, "unit": "minutes"})]
        yield from self.saved('"{name}"\'s saved {field} is {value}', None)
        if how in ("stopped", "killed"):
            yield [Step("the server is started")]
        yield from self.log_on()

    # Endings

    def unexpected_error(self):
        yield from self.command("fumble")

    def unexpected_crash(self):
        yield from self.command("overload")

    def expected_crash(self):
        yield [self._typing(self._anybody(), self._random.choice(["overload", "look"])), Step(CRASHES)]

    def expected_error(self):
        text = self._random.choice(["lost footing", "lost footing", "balm for"])
        line = self._random.choice(["fumble", "fumble", "look"]) if text == "lost footing" else "drink"
        yield [self._typing(self._anybody(), line), Step(LOGS_ERROR, values={"text": text})]

    # Vitals

    @writes("I have a {vital} of {value}")
    def present(self, phrase, who):
        vital = self._vital()
        yield [Step(phrase, who, {"vital": vital, "value": self._near(self._settled(who, vital))})]

    @writes('after "{turns}" turns I have a {vital} of {value}')
    @writes('within "{turns}" turns I have a {vital} of {value}')
    def counted(self, phrase, who):
        vital, turns = self._vital(), self._random.choice([0, 1, 1, 2] if "after" in phrase else [1, 2, 3])
        ahead = turns if "after" in phrase else self._random.randint(1, turns)
        value = self._near(
            self._on_turn(who, vital, self._count_of(who) + ahead) if turns else self._now(who, vital)
        )
        yield [Step(phrase, who, {"turns": turns, "vital": vital, "value": value})]

    @writes('after "{turns}" turns my {vital} has changed by {change}')
    def changed(self, phrase, who):
        vital, turns, count = self._vital(), self._random.choice([1, 1, 2]), self._count_of(who)
        change = self._on_turn(who, vital, count + turns) - self._on_turn(who, vital, count)
        yield [Step(phrase, who, {"turns": turns, "vital": vital, "change": self._near(change)})]

    @writes('my {vital} is unchanged for "{turns}" turns')
    def unchanged(self, phrase, who):
        vital = self._random.choice(["HP", "HP", "MP"])
        yield [Step(phrase, who, {"vital": vital, "turns": self._random.choice([1, 2])})]

    @writes("I have this timeline:")
    def timeline(self, phrase, who):
        turns = sorted(self._random.sample(range(self._count_of(who) + 3), 2))
        values = [self._on_turn(who, "HP", turn) for turn in turns]
        cells = [Range(value, value) for value in values]
        wrong = self._random.randrange(2)
        cells[wrong] = self._near(values[wrong])
        yield [Step(phrase, who, table=[["turn", "HP"], *map(list, zip(turns, cells, strict=True))])]

    @writes('my GMCP value "{path}" is {value}')
    def gmcp(self, phrase, who):
        if not self._plan.habits.vitals.startswith("pushed"):
            yield from self._checking("I have a {vital} of {value}")
            return
        yield [Step(phrase, who, {"path": "Char.Vitals.hp", "value": self._near(self._settled(who, "HP"))})]

    @writes('the "{creature}" has a {vital} of {value}')
    def creature(self, phrase, who):
        straws = int(self._truth.of("dummy")[-1].text) - 7 * len(self._pending("hit"))
        value = self._near(straws, misses=[7, -7])
        yield [Step(phrase, who, {"creature": "dummy", "vital": "straws", "value": value})]

    @writes('"{comparison}" holds on every turn', table=STANDING)
    def invariant(self, phrase, who):
        limit = max(self._now(name, "HP") for name in self._online) + self._random.choice([4, 9, 15, 25])
        return Step(phrase, values={"comparison": self._random.choice([f"hp < {limit}"] * 3 + ["mp > 29"])})

    # Text

    @writes('I see "{text}"', 'I see the pattern "{pattern}"')
    @writes('I do not see "{text}"', 'I do not see the pattern "{pattern}"')
    def text(self, phrase, who):
        yield [Step(phrase, who, self._sought(phrase))]

    @writes('within "{turns}" turns I see "{text}"', 'within "{turns}" turns I see the pattern "{pattern}"')
    def text_within(self, phrase, who):
        yield [Step(phrase, who, {"turns": self._random.randint(1, BREW_ROUNDS + 1), **self._sought(phrase)})]

    @writes('I see "{text}" on turn "{turn}"', 'I see the pattern "{pattern}" on turn "{turn}"')
    @writes('I do not see "{text}" on turn "{turn}"', 'I do not see the pattern "{pattern}" on turn "{turn}"')
    def text_on_turn(self, phrase, who):
        turn = max(1, self._count_of(who) + self._random.choice([0, 1, 1, 1, 1, 2]))
        yield [Step(phrase, who, {"turn": turn, **self._sought(phrase)})]

    @writes('I never see "{text}"', 'I never see the pattern "{pattern}"', table=STANDING)
    def never(self, phrase, who):
        text = self._random.choice(["balm", "balm", "You swing", "kettle boils", "drink", *NEAR_MISSES[:2]])
        return Step(phrase, who, self._as_field(phrase, text))

    # Other units. A turn step follows each, so that the count is judged too.

    @writes('after "{turns}" {unit} I have a {vital} of {value}')
    @writes('within "{turns}" {unit} I have a {vital} of {value}')
    @writes('after "{turns}" {unit} my {vital} has changed by {change}')
    @writes('my {vital} is unchanged for "{turns}" {unit}')
    def in_a_span(self, phrase, who):
        for _ in range(self._random.choice([1, 1, 2])):
            span, vital = self._span(), self._vital()
            value = self._by_time(who, vital, self._truth.times[-1] + span["turns"] * UNITS[span["unit"]])
            change = self._near(value - self._now(who, vital), misses=(-1, 1, 10))
            yield [Step(phrase, who, {**span, "vital": vital, "value": self._near(value), "change": change})]
        yield [self._next_turn(who)]

    @writes('within "{turns}" {unit} I see "{text}"', 'within "{turns}" {unit} I see the pattern "{pattern}"')
    def text_in_a_span(self, phrase, who):
        yield [Step(phrase, who, {**self._span(), **self._sought(phrase)}), self._next_turn(who)]

    @writes('I see "{text}" on {unit} "{turn}"', 'I see the pattern "{pattern}" on {unit} "{turn}"')
    @writes('I do not see "{text}" on {unit} "{turn}"')
    @writes('I do not see the pattern "{pattern}" on {unit} "{turn}"')
    def text_in_a_period(self, phrase, who):
        unit = self._random.choice(["songs", "birds" if self._plan.habits.chatter else "seconds"])
        passed = (self._truth.times[-1] - self._truth.of("entered", who)[-1].time) // UNITS[unit]
        number = max(1, passed + self._random.choice([0, 1, 1, 1, 2]))
        yield [Step(phrase, who, {"unit": unit[:-1], "turn": number, **self._sought(phrase)})]

    @writes("I have this timeline: in seconds")
    def timeline_in_seconds(self, phrase, who):
        entered = self._truth.of("entered", who)[-1].time
        second = (self._truth.times[-1] - entered) // 1000 + self._random.randint(1, 12)
        value = self._near(self._by_time(who, "HP", entered + second * 1000))
        yield [Step(phrase, who, table=[["second", "HP"], [second, value]]), self._next_turn(who)]

    def _span(self):
        habits = self._plan.habits
        units = ["seconds", "seconds", "songs", *["birds"] * 2 * habits.chatter]
        unit = self._random.choice(units + ["rounds"] * (habits.turns == "timed"))
        amounts = [0.7, 2, 5, 9, 13, 20] if unit == "seconds" else [1, 1, 2, 3]
        return {"turns": self._random.choice(amounts), "unit": unit}

    def _next_turn(self, who):
        return Step('I wait "{turns}" turns', who, {"turns": 1})

    def _by_time(self, who, vital, time):
        last = [self._truth.of("start")[-1].time + self._plan.habits.phase - ROUND]
        rounds = (time - max(last + [event.time for event in self._truth.of("round")])) // ROUND
        value = self._settled(who, vital)
        return value if vital == "MP" else max(value, min(MAX_HP, value + int(rounds)))

    # Repeats

    @writes('I type "{command}"{each} until I see {text}{tries}')
    @writes('typing "{command}"{each} "{tries}" times shows {text} {times} times')
    def repeated(self, phrase, who):
        line, tries = (
            self._random.choice(["drink", "cast", "brew", "write", "look"]),
            self._random.randint(1, 3),
        )
        self._typed.append((who, line))
        values = {"command": line, "each": self._random.choice(["", "", " each turn"]), **self._sought("")}
        if "until" in phrase:
            yield [Step(phrase, who, {**values, "tries": f', at most "{tries}" times'})]
        else:
            yield [Step(phrase, who, {**values, "tries": tries, "times": self._count_near(tries)})]
        yield [self._next_turn(who)]

    @writes("I see {text} {times} times")
    def times(self, phrase, who):
        yield [Step(phrase, who, {**self._sought(""), "times": self._count_near(1)})]

    @writes('I remember "{pattern}" as "{name}"')
    def remember(self, phrase, who):
        if self._random.random() < 0.6:
            yield from self.command("stats", who)
        yield [Step(phrase, who, {"pattern": r"tall <HP (\d+)/", "name": "health"})]

    def _count_near(self, count):
        count += self._random.choice([0, 0, 0, 0, -1, 1])
        return self._random.choice([Range(count, count)] * 4 + [Range(low=max(1, count)), Range(high=count)])

    # Menus and the connection

    @writes('I see that "{label}" is greyed', 'I see that "{label}" is not greyed')
    @writes('I choose "{label}"', "I choose these rows:")
    def menu(self, phrase, who):
        if self._random.random() < 0.7:
            yield from self.command("cast", who)
        yield from self.command("shop", who)
        label = self._random.choice(["Shield", "Shield", "Shield", "Sword"])
        table = [["label"], ["Rope"], [label]] if phrase.endswith(":") else None
        yield [Step(phrase, who, {"label": label}, table)]

    @writes("I am disconnected")
    def disconnected(self, phrase, who):
        kicker, victim = self._random.choice(self._online), self._random.choice([who, "nobody"])
        if victim == who:
            self._online.remove(who)
            self._kicked.add(who)
        yield [self._typing(kicker, f"kick {victim}"), Step(phrase, who)]

    # The log and the database

    @writes('the server logs "{text}"', 'the server logs the pattern "{pattern}"')
    @writes('the server has not logged "{text}"')
    def logged(self, phrase, who):
        verbs = [line for _, line in self._typed[-2:]]
        likely = ["kettle boiled"] * ("brew" in verbs) + ["balm for"] * ("drink" in verbs)
        yield [Step(phrase, values=self._as_field(phrase, self._random.choice(likely * 4 + LOGGED)))]

    @writes('the server never logs "{text}"', table=STANDING)
    def never_logged(self, phrase, who):
        return Step(phrase, values={"text": self._random.choice(LOGGED[:4])})

    @writes("the character's saved {field} is {value}", '"{name}"\'s saved {field} is {value}')
    def saved(self, phrase, who, name=None):
        name = name or (self._random.choice(self._names) if "{name}" in phrase else self._names[-1])
        saves = self._truth.of("saved", name)
        value = self._near(int(saves[-1].text) if saves else HEROES[name])
        yield [Step(phrase, values={"name": name, "field": "HP", "value": value})]

    @writes('the "{table}" table has these rows:', 'the "{table}" table has no rows')
    @writes('the query "{sql}" returns these rows:', 'the query "{sql}" returns no rows')
    @writes('the query "{sql}" returns {value}')
    def notes(self, phrase, who):
        if who and self._random.random() < (0.4 if "no rows" in phrase else 0.8):
            yield from self.command("write", who)
        authors = [event.who for event in [*self._truth.of("wrote"), *self._pending("write")]]
        if "{value}" in phrase:
            values = {"sql": "SELECT count(*) FROM note", "value": self._near(len(authors), misses=[-1, 1])}
            yield [Step(phrase, values=values)]
            return
        authors = self._random.choice([authors, authors, authors[:-1], [*authors, "Ann"]]) or ["Bob"]
        table = [["author"], *([name] for name in authors)] if phrase.endswith(":") else None
        yield [Step(phrase, values={"table": "note", "sql": "SELECT author FROM note"}, table=table)]

    @writes('the query "{sql}" returns no rows on any turn', table=STANDING)
    def never_a_note(self, phrase, who):
        return Step(phrase, values={"sql": "SELECT author FROM note"})

    # Choices and guesses

    def _entering(self, name):
        self._online.append(name)
        return [Step('I log on as "{name}"', name, {"name": name}), Step("I enter the game", name)]

    def _typing(self, who, line):
        self._typed.append((who, line))
        line = f"hit {self._random.choice(self._online)}" if line == "hit" else line
        return Step('I type "{command}"', who, {"command": line})

    def _anybody(self):
        """Most often the player who typed last."""
        latest = [who for who, _ in self._typed[-1:] if who in self._online]
        return self._random.choice(latest * len(self._online) + self._online)

    def _vital(self):
        return self._random.choice(["HP"] * 5 + ["MP"])

    def _near(self, value, misses=(-10, -1, -1, 1, 3, -11, 2)):
        """That value or, nearly as often, what it was before a command, a turn earlier or a turn later."""
        value += self._random.choice(misses) if self._random.random() < 0.42 else 0
        forms = [Range(value, value)] * 9 + [Range(low=value), Range(high=value), Range(value, value + 1)]
        return self._random.choice(forms)

    def _sought(self, phrase):
        lines = [line for _, line in self._typed[-2:]] or ["look"]
        last, earlier = REPLIES.get(lines[-1], ["Welcome"]), REPLIES.get(lines[0], ["Welcome"])
        texts = self._random.choice([last] * 7 + [earlier, NEAR_MISSES, NEAR_MISSES, lines[-1:]])
        return self._as_field(phrase, self._random.choice(texts))

    def _as_field(self, phrase, text):
        if "{pattern}" in phrase:
            return {"pattern": PATTERNS.get(text, text.replace(" ", " +", 1))}
        return {"text": text}

    def _pending(self, verb, who=None):
        ran = {event.cause for event in self._truth.of("ran")}
        return [
            event
            for event in self._truth.of("got", who)
            if event.cause not in ran and event.who in self._online and event.text.startswith(verb)
        ]

    def _now(self, who, vital, moment=None):
        moment = len(self._truth.times) if moment is None else moment
        return int(self._truth.texts("vitals", who, moment, moment)[0].split()[VITALS[vital]])

    def _settled(self, who, vital):
        if vital == "MP":
            return (
                self._now(who, vital) - 2 * len(self._pending("cast", who)) - len(self._pending("sneak", who))
            )
        value = (
            self._now(who, vital)
            + 10 * len(self._pending("drink", who))
            - 3 * len(self._pending(f"hit {who}"))
        )
        slow = any(self._pending(verb) for verb in SLOW)
        return value + (slow and self._plan.habits.slow == "queue" and value < MAX_HP)

    def _on_turn(self, who, vital, turn):
        entered = self._truth.of("entered", who)[-1]
        rounds = [event for event in self._truth.of("round") if event.moment > entered.moment]
        if turn == 0:
            return self._now(who, vital, entered.moment)
        if self._plan.habits.turns != "timed" and turn <= len(rounds):
            return self._now(who, vital, rounds[turn - 1].moment)
        if self._plan.habits.turns == "timed" and entered.time + turn * ROUND <= self._truth.times[-1]:
            return self._now(who, vital, self._truth.moment_at(entered.time + turn * ROUND))
        value = self._settled(who, vital)
        healed = (
            value
            + turn
            - len(rounds)
            - (self._plan.habits.slow == "queue" and value != self._now(who, vital))
        )
        return value if vital == "MP" else max(value, min(MAX_HP, healed))


CRASHES = "the server crashes"
LOGS_ERROR = 'the server logs the error "{text}"'
ENDINGS = ["unexpected_error", "unexpected_crash", *["expected_crash", "expected_error"] * 2]
CHECKED_PHRASES = {*CHECKS, *STANDING, CRASHES, LOGS_ERROR}
WHILE_ASKED = ['I see "{text}"', 'I do not see "{text}"', 'within "{turns}" turns I see "{text}"'] * 2 + [
    "I have a {vital} of {value}",
    'after "{turns}" turns I have a {vital} of {value}',
]
ACTIONS = [
    *["command"] * 16,
    *["commands", "nothing", "wait_and_command"] * 5,
    *["command_and_wait", "leave"] * 3,
    *["wait", "server_runs", "log_on", "restart", "question", "silent_command", "lost_source"],
    *["wait_a_span", "server_runs_a_span", "reload"],
]
_MOST_USED = [
    phrase
    for phrase in CHECKS
    if ("{vital}" in phrase or phrase.endswith('see "{text}"')) and "{unit}" not in phrase
]


def _possible(habits):
    """Only a round or a command may bring a prompt that is also the marker."""
    plain = (
        habits.vitals == "every_round" and not habits.chatter and not habits.pulsed and habits.slow != "lag"
    )
    return habits if plain or habits.turns != "prompt" else Habits(**{**vars(habits), "turns": "marker"})


habits = st.builds(
    Habits,
    pulsed=st.booleans(),
    slow=st.sampled_from(["at_once", "lag", "queue"]),
    chatter=st.booleans(),
    vitals=st.sampled_from(
        ["every_round", "on_change", "after_commands", "on_request", "pushed", "pushed_late"]
    ),
    turns=st.sampled_from(["timed", "prompt"]),
    echo=st.sampled_from(["none", "at_once", "when_run", "marked"]),
    wraps=st.booleans(),
    phase=st.sampled_from([ROUND, 200, 400, 600, 1000, 2400, 4400, 6000, ROUND - 200]),
).map(_possible)
_episodes = st.tuples(
    st.sampled_from(ACTIONS), st.sampled_from([*CHECKS, *_MOST_USED * 2]), st.integers(0, 255)
)
plans = st.builds(
    Plan,
    habits,
    players=st.integers(1, 3),
    standing=st.sampled_from([*[None] * 12, *STANDING, *STANDING, *ENDINGS]),
    episodes=st.lists(_episodes, min_size=3, max_size=5).map(tuple),
)
