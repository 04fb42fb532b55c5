"""The oracle is worth trusting only if it notices an engine that breaks a rule of evidence."""

from dataclasses import replace

import pytest

from harness.engine.evidence import Evidence, Sought, layout
from harness.engine.evidence.commands import Commands
from harness.engine.evidence.count import Count
from harness.engine.evidence.history import History
from harness.engine.evidence.own_traffic import OwnTraffic
from harness.engine.evidence.turns.splitter import TurnSplitter
from harness.engine.spans import Span
from harness.timeline import SECOND
from tests.oracle import trial

VERDICTS = ("false pass", "false failure")
_ran_by, _hide_replies = Evidence.ran_by, OwnTraffic.hide_replies
_length, _mark, _matches = Span.length.fget, History.mark, Sought._matches


def wait_for_no_other_player(evidence, *, but=None, surely=False):
    return 0 if but else _ran_by(evidence, surely=surely)


def never_wait_for_everybody(evidence, *, but=None, surely=False):
    return _ran_by(evidence, but=but, surely=surely) if but else 0


def leave_the_count(count, at, **_):
    count.acted, count.moment = True, "answer"


def take_any_output_for_an_answer(commands, output, **_):
    commands.answer(commands.outstanding, output.at)


def show_own_replies(own, text, *arguments, **keywords):
    return text, _hide_replies(own, text, *arguments, **keywords)[1]


def a_second_too_long(span):
    return _length(span) + SECOND * span.on_the_clock


def the_mark_after(history, timer, after):
    return _mark(history, timer, after + 4 * SECOND)


def the_first_reading(history, _):
    return next(arrival.sample for arrival in history.arrivals if arrival.sample)


def has(plan, *words):
    return all(word in repr(plan) for word in words)


# What is replaced, by what, and which plans are worth playing for it.
SWITCHES = {
    "1 order": (Evidence, "ran_by", wait_for_no_other_player, lambda p: p.players > 1 and has(p, "queue")),
    "2 counts": (Count, "on_action", leave_the_count, lambda p: has(p, "wait_and_command")),
    "3 absence": (Evidence, "ran_by", never_wait_for_everybody, lambda p: has(p, "queue", "do not see")),
    "4 answers": (Commands, "hear", take_any_output_for_an_answer, lambda p: has(p, "queue")),
    "5 echoes": (OwnTraffic, "hide_echoes", lambda _, text, *__: text, lambda p: p.habits.echo != "none"),
    "5 replies": (OwnTraffic, "hide_replies", show_own_replies, lambda p: has(p, "on_request", " see ")),
    "5 questions": (OwnTraffic, "notice_question", lambda *_, **__: False, lambda p: has(p, "question")),
    "6 sources": (TurnSplitter, "on_lost", lambda *_: None, lambda p: has(p, "pushed", "lost_source")),
    "7 wrapping": (layout, "_is_wrapped", lambda *_, **__: False, lambda p: has(p, "wraps=True", " see ")),
    "7 two lines": (layout, "_is_wrapped", lambda *_, **__: True, lambda p: has(p, " see ")),
    "spans: length": (Span, "length", property(a_second_too_long), lambda p: has(p, "{unit}")),
    "spans: markers": (History, "mark", the_mark_after, lambda p: has(p, "{unit}", "chatter=True")),
    "spans: readings": (History, "sample_at", the_first_reading, lambda p: has(p, "{unit}")),
    "counts of texts": (Sought, "_matches", lambda *given: _matches(*given)[:1], lambda p: has(p, "typing")),
}


# Few drawn plans have the action and the check that show these rules, so each episode is given them.
EPISODES = {
    "1 order": ("command", 'my {vital} is unchanged for "{turns}" turns'),
    "6 sources": ("lost_source", "I have a {vital} of {value}"),
    "7 wrapping": ("command", 'I see "{text}"'),
}


@pytest.fixture(scope="module")
def plans():
    return trial.draw(3000, seed=0)


@pytest.mark.parametrize("rule", SWITCHES)
def test_the_oracle_finds_a_wrong_verdict_without_the_rule(profiles, plans, monkeypatch, rule):
    owner, name, replacement, is_worth_playing = SWITCHES[rule]
    sought = ("question answered",) if rule == "5 questions" else VERDICTS

    def goes_wrong(plan):
        return any(ruling.result in sought for ruling in trial.Trial(profiles).judge(plan)[0])

    if rule in EPISODES:
        plans = [
            replace(p, episodes=tuple((*EPISODES[rule], seed) for *_, seed in p.episodes)) for p in plans
        ]
    for plan in filter(is_worth_playing, plans):
        profiles.of(plan.habits)  # doctor plays with every rule on.
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, replacement)
            found = goes_wrong(plan)
        if found and not goes_wrong(plan):
            return
    pytest.fail("No verdict was wrong.")
