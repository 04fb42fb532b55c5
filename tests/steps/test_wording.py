"""What holds for all phrases: values, forgiving matching, clear refusals and tags."""

import pytest

from tests.steps.pair import ANN, GMCP_PROFILE, MINIMAL, PLAY, PLAYING, START, STARTED
from tests.steps.running import run

PASSED, FAILED, UNKNOWN = "passed", "failed", "could not tell"
FLIGHT = 'I give the character a flight effect of "1" for "9" turns'
LATE = "the server has already been started. Move it above"
BOB_HAS_SPOKEN = (
    *ANN,
    'I add player and character "Bob"',
    *PLAY,
    '"Bob" logs on',
    '"Bob" enters the game',
    '"Bob" types "say hi"',
)

# What it shows: (steps, verdict, part of the message)
CASES = {
    "bounds include their ends": (
        (
            *PLAYING,
            'I have a HP of at least "16"',
            'I have a HP of at most "16"',
            'I have a HP of between "16" and "16"',
        ),
        PASSED,
        "",
    ),
    "at least is not met by one less": ((*PLAYING, 'I have a HP of at least "17"'), FAILED, "at least 17"),
    "at most is not met by one more": ((*PLAYING, 'I have a HP of at most "15"'), FAILED, "at most 15"),
    "between has an upper end": ((*PLAYING, 'I have a HP of between "1" and "15"'), FAILED, "1 and 15"),
    "between needs its ends in order": (
        (*PLAYING, 'I have a HP of between "20" and "10"'),
        UNKNOWN,
        "Put the smaller number first",
    ),
    "a question mark never passes": ((*PLAYING, 'I have a HP of "?"'), UNKNOWN, "record"),
    "turn and turns are one word": (
        (*PLAYING, 'after "1" turn I have a HP of "18"', 'after "2" turn I have a HP of "22"'),
        PASSED,
        "",
    ),
    "case, spaces and curly quotes are forgiven": (
        (*PLAYING, "AFTER  \u201c1\u201d turns i have\u00a0an Current-hp of \u201c18\u201d"),
        PASSED,
        "",
    ),
    "case counts inside quotes": ((*PLAYING, 'I see "WORN OFF"'), FAILED, 'Did not see "WORN OFF"'),
    "the echo of a command is not seen": (
        (*PLAYING, 'I type "xyzzy"', 'I see "xyzzy"'),
        FAILED,
        'Did not see "xyzzy"',
    ),
    "empty text checks nothing": ((*PLAYING, 'I see ""'), UNKNOWN, "checks nothing"),
    "an unknown vital gets the nearest": (
        (*PLAYING, 'I have a stamna of "1"'),
        UNKNOWN,
        'Did you mean "stamina"',
    ),
    "an unknown phrase gets the nearest": ((*PLAYING, 'I tipe "look"'), UNKNOWN, 'I type "COMMAND"'),
    "a timeline shows every mismatch": (
        (*PLAYING, "I have this timeline:\n| turn | HP |\n| 0 | 15 |\n| 1 | 18 |\n| 2 | 25 |"),
        FAILED,
        "is 16, expected 15.\nHP after turn 2 is 20, expected 25.",
    ),
    "20 effects fit": ((*ANN, *[FLIGHT] * 20, *PLAY, 'I have a HP of "30"'), PASSED, ""),
    "a 21st effect does not": ((*ANN, *[FLIGHT] * 21), UNKNOWN, "a character holds at most 20 effects"),
    "a field needs a character": (
        (MINIMAL, 'I set the character\'s HP to "1"'),
        UNKNOWN,
        "There is no character yet",
    ),
    "an effect after the start is refused": ((*STARTED, FLIGHT), UNKNOWN, LATE),
    "a field after the start is refused": ((*STARTED, 'I set the character\'s HP to "2"'), UNKNOWN, LATE),
    "a fixture after the start is refused": ((*STARTED, 'I use the "yard" database'), UNKNOWN, LATE),
    "a setting after the start is refused": (
        (*STARTED, 'I set the server setting "round_seconds" to "2"'),
        UNKNOWN,
        LATE,
    ),
    "a misspelt table is not an empty one": (
        (MINIMAL, START, 'the "Ilness" table has no rows'),
        UNKNOWN,
        "Illness",
    ),
    "a misspelt player is not a silent one": (
        (*PLAYING, '"Anne" never sees "Hits"'),
        UNKNOWN,
        '"Anne"',
    ),
    "never needs a server": ((*ANN, 'I never see "Hits"'), UNKNOWN, "never connected"),
    "an onlooker's negative waits for their next frame": (
        (*BOB_HAS_SPOKEN, 'I do not see "says: hi"'),
        FAILED,
        'Saw "says: hi"',
    ),
    "an onlooker's never waits too": ((*BOB_HAS_SPOKEN, 'I never see "says: hi"'), FAILED, 'Saw "says: hi"'),
    "there are no present vitals once the connection has gone": (
        (*PLAYING, "the server is killed", 'I have a HP of "16"'),
        FAILED,
        "was closed",
    ),
    "unchanged starts from the present after waiting for text": (
        (*PLAYING, 'I see "worn off"', 'my HP is unchanged for "2" turns'),
        FAILED,
        "after turn 5 is 23, expected 22",
    ),
    "a change takes bounds": (
        (
            *PLAYING,
            'after "1" turn my HP has changed by at least "2"',
            'after "1" turn my HP has changed by at most "1"',
        ),
        FAILED,
        "after turn 2 is 20, expected a change of at most 1",
    ),
    "a change needs time or a command": (
        (*PLAYING, 'after "0" turns my HP has changed by "0"'),
        UNKNOWN,
        "checks nothing",
    ),
    "an ordinary line is not an error": (
        (*PLAYING, 'the server logs the error "balm +10"'),
        FAILED,
        '"balm +10"',
    ),
    "an invariant takes names as they are written elsewhere": (
        (*PLAYING, '"HP >= max HP" holds on every turn', 'I wait "1" turn'),
        FAILED,
        "does not hold on turn 1",
    ),
    "text after the prompt belongs to that turn": (
        (*ANN, 'I set the character\'s stunned to "1"', *PLAY, 'I do not see "stunned" on turn "0"'),
        FAILED,
        'Saw "stunned" on turn 0',
    ),
    "expecting one error excuses no other": (
        (
            *ANN,
            'I give the character a peek effect of "1" for "1" turn',
            'I give the character a dog follow effect of "1" for "1" turn',
            *PLAY,
            'the server logs the error "Peek"',
        ),
        FAILED,
        "Dog_Follow",
    ),
}


def test_steps_forgive_what_is_harmless_and_refuse_what_is_not(project):
    _, timelines = run(project, {name: steps for name, (steps, _, _) in CASES.items()})
    wrong = [
        f"{name}\n{timelines[name].verdict}: {timelines[name].message}"
        for name, (_, verdict, words) in CASES.items()
        if timelines[name].verdict != verdict or words not in timelines[name].message
    ]
    assert not wrong, "\n\n".join(wrong)


def test_a_gmcp_path_reaches_into_lists_and_a_wrong_one_gets_the_nearest(project):
    scenarios = {
        "list": (*PLAY, 'my GMCP value "Room.Info.exits.1" is "down"'),
        "key": (*PLAY, 'my GMCP value "Room.Info.nmae" is "Yard"'),
    }
    _, timelines = run(project, scenarios, f"-Dprofile={GMCP_PROFILE}")
    assert timelines["list"].verdict == PASSED
    assert timelines["key"].verdict == FAILED
    assert 'Did you mean "name"' in timelines["key"].message


@pytest.mark.parametrize(
    ("step", "green", "verdict", "words"),
    [
        ('I have a HP of "17"', True, PASSED, "expected 17"),
        ('I have a HP of "16"', False, FAILED, "remove the tag"),
        ('I have a luck of "16"', False, UNKNOWN, 'There is no vital "luck"'),
    ],
    ids=["may fail", "is red once it passes", "is red if it could not tell"],
)
def test_a_known_bug(project, step, green, verdict, words):
    result, timelines = run(project, {"@known-bug": (*PLAYING, step)})
    (timeline,) = timelines.values()
    assert (result.code == 0, timeline.known_bug, timeline.verdict) == (green, green, verdict), result
    assert words in timeline.message
