"""The rules need no server: events go in, and answers come out."""

import pytest

from harness.engine.evidence import Evidence, Timings
from harness.profile import load_profile
from harness.timeline import SECOND, Visit
from harness.wire import Marker, Reading, Text

PROFILE = """
[login]
log_on = [{ expect = 'Welcome' }]
[vitals]
pattern = 'HP (?P<hp>\\d+)> '
[turn]
seconds = 10
marker = 'TICK'
"""


class Connection:
    def __init__(self, tmp_path, keys=""):
        (tmp_path / "game.toml").write_text(PROFILE + keys)
        profile = load_profile(str(tmp_path / "game.toml"))
        self.evidence = Evidence(profile, Timings.of(profile.turn, 10, stepped=True))
        self.record = self.evidence.connected(Visit("Ann"), 0)
        self.record.turns.entering = True
        self.hear(0, "")

    def type(self, at, command):
        self.evidence.on_command(self.record, command, round(at * SECOND))

    def hear(self, at, words, tick=False):
        now, text = round(at * SECOND), f"{words}\nHP 9> "
        self.evidence.on_events(self.record, [Text(text, text), Reading({"hp": 9}), *[Marker()] * tick], now)
        self.evidence.on_time(now)
        request = self.record.on_time(now)
        return request and request.command.text

    @property
    def outstanding(self):
        return [command.text for _, command in self.evidence.outstanding()]


@pytest.mark.parametrize(
    ("at", "words", "answered"),
    [(1, "Done.", True), (1, "", False), (1, "> dig", False), (1.5, "Done.", True), (1.6, "Done.", False)],
    ids=["words at once", "a bare prompt", "an echo", "words in time", "later output"],
)
def test_what_answers_a_command(tmp_path, at, words, answered):
    ann = Connection(tmp_path)
    ann.type(1, "dig")
    ann.hear(at, words)
    assert ann.outstanding == ([] if answered else ["dig"])


@pytest.mark.parametrize("doubt", ["chatter", "an earlier command", "a round"])
def test_words_in_time_are_no_answer_if_something_else_explains_them(tmp_path, doubt):
    ann = Connection(tmp_path)
    if doubt == "chatter":
        ann.hear(1, "A bird sings.")
    elif doubt == "an earlier command":
        ann.type(1, "kick")
    ann.type(2, "dig")
    ann.hear(2.1, "Done.", tick=doubt == "a round")
    assert "dig" in ann.outstanding


def test_a_fence_answers_only_what_was_typed_before_it(tmp_path):
    ann = Connection(tmp_path, "fence = { send = 'time', expect = 'It is' }")
    ann.type(1, "kick")
    assert ann.hear(1.1, "You kick.") is None
    assert ann.hear(1.6, "") == "time"
    ann.type(2, "dig")
    ann.hear(5, "It is noon.")
    assert ann.outstanding == ["dig"]
    assert ann.hear(5.1, "Done.") == "time"
    assert "noon" not in ann.record.text


def test_each_round_answers_the_oldest_command(tmp_path):
    ann = Connection(tmp_path, "queue_per_round = true")
    for at, command in enumerate(["north", "south"], 1):
        ann.type(at, command)
    ann.hear(10, "", tick=True)
    assert ann.outstanding == ["south"]


def test_a_command_is_given_up_no_sooner_than_a_turn_after_the_one_before(tmp_path):
    ann = Connection(tmp_path)
    ann.type(1, "north")
    first = ann.evidence.ran_by()
    ann.type(2, "south")
    assert (first, ann.evidence.ran_by()) == (31.2 * SECOND, 41.2 * SECOND)
