"""Each claim of a profile, wrong and right, against the oracle's game."""

import pytest

from tests.oracle import profiles
from tests.oracle.scenarios import Habits

FENCE = '{ send = "time", expect = "It is hour" }'
ADVISED_FENCE = '{ send = "time", expect = "It is hour.*" }'
ON_CHANGE, POLL, QUEUE = "vitals.only_on_change", "vitals.poll", "turn.queue_per_round"

# The game's habits, the wrong claims, the part that fails, and the keys that doctor advises.
WRONG = {
    "only_on_change, with silent changes": (
        Habits(vitals="after_commands"),
        {ON_CHANGE: "true"},
        "readings",
        {POLL: '""', ON_CHANGE: "false"},
    ),
    "only_on_change, where chatter brings prompts": (
        Habits(vitals="after_commands", chatter=True, turns="marker"),
        {ON_CHANGE: "true"},
        "readings",
        {POLL: '""', ON_CHANGE: "false"},
    ),
    "no poll, where chatter brings prompts": (
        Habits(vitals="after_commands", chatter=True),
        {},
        "readings",
        {POLL: '""'},
    ),
    "no only_on_change": (Habits(vitals="on_change"), {}, "readings", {ON_CHANGE: "true"}),
    "short turns, with a poll": (
        Habits(vitals="on_request"),
        {"turn.seconds": "0.5"},
        "turn length",
        {"turn.seconds": "9"},
    ),
    "long turns, with only_on_change": (
        Habits(vitals="pushed_late"),
        {"turn.seconds": "18", ON_CHANGE: "true"},
        "turn length",
        {"turn.seconds": "9"},
    ),
    "no fence, with lag": (Habits(slow="lag", echo="when_run"), {}, "order", {"turn.fence": ADVISED_FENCE}),
    "a queue, with lag": (
        Habits(slow="lag", pulsed=True, echo="marked"),
        {QUEUE: "true"},
        "order",
        {"turn.fence": ADVISED_FENCE, QUEUE: "false"},
    ),
    "no fence, with pulses and chatter": (
        Habits(pulsed=True, chatter=True, echo="at_once"),
        {},
        "order",
        {"turn.fence": ADVISED_FENCE},
    ),
    "no queue": (Habits(slow="queue", echo="at_once"), {}, "order", {QUEUE: "true"}),
    "a fence that overtakes": (
        Habits(slow="queue", pulsed=True, chatter=True),
        {"turn.fence": FENCE},
        "order",
        {QUEUE: "true", "turn.fence": None},
    ),
    "a queue that is emptied each round": (Habits(slow="batch"), {QUEUE: "true"}, "order", {QUEUE: "false"}),
    "replies later than reply_seconds": (
        Habits(pulsed=True),
        {"turn.reply_seconds": "0.05"},
        "replies",
        {"turn.reply_seconds": "0.3"},
    ),
}


def failures(path, habits, keys):
    found = profiles.findings(profiles.write(path / "game.toml", habits, profiles.bare(habits) | keys))
    return [finding for finding in found if finding.result == "failed"]


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_claim_fails_and_the_advice_mends_it(tmp_path, case):
    habits, claims, part, advice = WRONG[case]
    [failure] = failures(tmp_path, habits, claims)
    assert (failure.part, failure.keys) == (part, advice)
    assert failures(tmp_path, habits, claims | advice) == []


@pytest.mark.parametrize(
    ("claims", "evidence"),
    [
        ({"turn.fence": '{ send = "time", expect = "hour|bird" }'}, '"bird", which came unasked'),
        ({"turn.fence": '{ send = "time", expect = "o.clock" }'}, "does not match the reply"),
        ({"turn.fence": '{ send = "time", expect = "time" }'}, "does not match the reply"),
        ({"turn.fence": FENCE, POLL: '"quit"'}, "closed the connection"),
        ({"turn.fence": FENCE, "turn.marker": "'tock'"}, "turn.marker matches nothing"),
    ],
)
def test_a_claim_that_doctor_cannot_mend_is_refused(tmp_path, claims, evidence):
    [failure] = failures(tmp_path, Habits(slow="lag", chatter=True, echo="at_once"), claims)
    assert evidence in failure.detail


def test_a_poll_must_bring_a_reading(tmp_path):
    [failure] = failures(tmp_path, Habits(vitals="on_request"), {POLL: '"look"'})
    assert failure.detail == 'The poll "look" brings no reading.'


def test_logging_on_again_shows_what_was_never_pushed(tmp_path):
    [failure] = failures(tmp_path, Habits(vitals="pushed_at_login"), {ON_CHANGE: "true"})
    assert (failure.part, failure.keys) == ("readings", {ON_CHANGE: "false"})
    assert failures(tmp_path, Habits(vitals="pushed"), {ON_CHANGE: "true"}) == []


def test_the_command_prints_the_lines_and_what_it_did_not_check(project):
    habits = Habits(slow="lag")
    profiles.write(project.path / "game.toml", habits, profiles.bare(habits))
    unasked = project.cli("doctor", "--profile", "game.toml")
    assert unasked.code == 0, unasked
    assert unasked.out.endswith("The profile works in what was checked. Not checked: order.\n")
    asked = project.cli("doctor", "--profile", "game.toml", "--slow", "drink")
    assert asked.code == 2, asked
    assert f"Under [turn], set:  fence = {ADVISED_FENCE}\n" in asked.out
    assert "The profile works" not in asked.out
