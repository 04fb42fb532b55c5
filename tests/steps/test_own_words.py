"""A profile's [phrases], remembered values and units, through the commands that a user runs."""

import pytest

from tests.steps.pair import ANN, BALM, PLAY, PLAYING
from tests.steps.running import run

PROFILE = """
extends = "reference"

[timers]
round = 5
regeneration = 15

[phrases]
'I am "{name}", with "{hp}" HP' = [
  'I use the "minimal" database',
  'I add player and character "{name}"',
  '''I set the character's HP to "{hp}"''',
  'I play',
]
'I play' = ['the server is started', 'I log on', 'I enter the game']
'I can afford "{sum}"' = ['I type "show stats"', 'I see "Gold: {sum}"']
'my {vital} stands at {value:Wanted}' = ['I have a {vital} of {value}']
'I go round in circles' = ['I go on']
'I go on' = ['I go round in circles']
'I stumble' = ['I tpye "look"']
'I heal like this:' = ['I have this timeline:']
"""
WOUNDED = 'I am "Ann", with "7" HP'


@pytest.fixture
def game(project):
    project.write("game.toml", PROFILE)
    ini = project.path / "behave.ini"
    ini.write_text(ini.read_text().split("[behave.userdata]")[0] + "[behave.userdata]\nprofile = game.toml\n")
    return project


def check(project, cases):
    """From steps, a verdict and words of the message."""
    _, timelines = run(project, {f"case {n}": steps for n, (steps, *_) in enumerate(cases)})
    for n, (steps, verdict, words) in enumerate(cases):
        timeline = timelines[f"case {n}"]
        assert (timeline.verdict, words in timeline.message) == (verdict, True), (steps, timeline.message)


def test_a_phrase_runs_its_steps_and_a_failure_names_the_inner_one(game):
    check(
        game,
        [
            ([WOUNDED, 'I can afford "100"', 'my HP stands at at least "7"'], "passed", ""),
            ([WOUNDED, 'I can afford "500"'], "failed", 'step: I see "Gold: 500"\nDid not see'),
            ([WOUNDED, 'my max HP stands at "7"'], "failed", "is 30, expected 7"),
            ([WOUNDED, "I heal like this:\n| turn | HP |\n| 2 | 8 |"], "passed", ""),
            ([WOUNDED, "I heal like this:\n| turn | HP |\n| 2 | 9 |"], "failed", "is 8, expected 9"),
            ([WOUNDED, "I go round in circles"], "could not tell", "cannot stand for itself"),
            ([WOUNDED, "I stumble"], "could not tell", 'No step is defined for: I tpye "look"'),
        ],
    )


def test_phrases_are_listed_and_linted(game):
    assert 'I can afford "SUM"\n    Stands for:\n      I type "show stats"' in game.cli("steps", "afford").out
    game.scenarios({"fine": f'Given {WOUNDED}\nThen I can afford "100"\nAnd I wait "1" regeneration'})
    assert game.cli("lint").code == 0
    game.scenarios(
        {"typo": f'Given {WOUNDED}\nThen my mama stands at "1"\nAnd I can aford "1"\nAnd I wait "1" rond'}
    )
    out = game.cli("lint").out
    assert 'step: I have a mama of "1"' in out
    assert 'I can afford "SUM"' in out
    assert '"rond" is no unit of time' in out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("""'I pay "{sum}"' = ['I type "pay"']""", "no step that uses {sum}"),
        ("""'I idle' = []""", "has no steps"),
        ("""'I pay {sum:Money}' = ['I type "{sum}"']""", "unknown type Money"),
    ],
)
def test_a_phrase_that_would_mislead_is_refused(game, line, words):
    game.write("game.toml", f'extends = "reference"\n[phrases]\n{line}')
    game.scenarios({"any": "Given the server is started"})
    result = game.behave()
    assert (result.code, words in result.out, "Traceback" in result.out) == (1, True, False), result


def test_a_remembered_value_fills_texts_values_counts_patterns_and_cells(game):
    hp = [*PLAYING, 'I type "show stats"', r'I remember "Max HP: (\d+)" as "most"']
    level = [*hp, r'I remember "level (\d+)" as "n"']
    dot = [*PLAYING, 'I type "say a.c abc"', r'I remember "say: (\S+)" as "w"', 'I type "say abc"']
    check(
        game,
        [
            ([*hp, 'I have a max HP of "{most}"', 'I have a HP of at most "{most}"'], "passed", ""),
            ([*hp, 'I have a HP of "{most}"'], "failed", "expected 30"),
            ([*hp, 'I do not see "{Most}"'], "could not tell", "{Most} has no value here"),
            ([*PLAYING, 'I do not see "{most}"', *hp[-2:]], "could not tell", "{most} has no value here"),
            ([*hp, 'I have a HP of "{mots}"'], "could not tell", '"{mots}" is not a number'),
            ([*level, 'after "{n}" turns I have a HP of "22"'], "passed", ""),
            ([*level, "I have this timeline:\n| turn | max HP |\n| {n} | {most} |"], "passed", ""),
            ([*hp, 'I can afford "{most}"'], "failed", 'Did not see "Gold: 30"'),
            (
                [*dot, 'I see the pattern "You say: ab{1}c"', 'I see the pattern "say: {w}$"'],
                "failed",
                r"say: a\.c$",
            ),
            ([*hp, r'I remember "Max \w+: (\d+)" as "x"'], "could not tell", 'finds "30" and "10" and "0"'),
            ([*hp, r'I remember "(Max) (HP)" as "x"'], "could not tell", "has 2 groups"),
        ],
    )
    game.scenarios(
        {"lint": "\n".join(f"* {step}" for step in [*level, 'I have a HP of between "5" and "{most}"'])}
    )
    assert game.cli("lint").code == 0


def test_every_counting_phrase_takes_other_units(game):
    """HP by turn: 16 18 20 22 22 23, and a turn is 5 s."""
    check(
        game,
        [
            (
                [
                    *PLAYING,
                    'after "4.9" seconds I have a HP of "16"',
                    'after "0.1" seconds I have a HP of "18"',
                ],
                "passed",
                "",
            ),
            (
                [*PLAYING, 'after "12" seconds I have a HP of "22"'],
                "failed",
                "HP after 12 seconds, on turn 3, is 20",
            ),
            ([*PLAYING, 'I wait "2" rounds', 'after "1" regeneration I have a HP of "23"'], "passed", ""),
            ([*PLAYING, 'I wait "7" seconds', 'after "1" turn my HP has changed by "+2"'], "passed", ""),
            ([*PLAYING, 'after "1" Regeneration my HP has changed by "+5"'], "failed", "changed by +6"),
            (
                [*PLAYING, 'within "1" minute I have a HP of "20"', 'after "5" seconds I have a HP of "22"'],
                "passed",
                "",
            ),
            ([*PLAYING, 'within "9" seconds I have a HP of "20"'], "failed", "not 20 within 9 seconds"),
            (
                [*PLAYING, 'my HP is unchanged for "4" seconds', 'my max HP is unchanged for "1" hour'],
                "passed",
                "",
            ),
            ([*PLAYING, 'my HP is unchanged for "5" seconds'], "failed", "is 18, expected 16"),
            ([*PLAYING, 'within "15" seconds I see "worn off"', 'I have a HP of "22"'], "passed", ""),
            ([*PLAYING, 'within "14" seconds I see "worn off"'], "failed", "within 14 seconds"),
            (
                [*PLAYING, 'I see "worn off" on regeneration "1"', 'I do not see "worn off" on second "14"'],
                "passed",
                "",
            ),
            (
                [*PLAYING, 'I do not see "worn off" on minute "1"'],
                "failed",
                "on minute 1, and expected not to",
            ),
            ([*PLAYING, "I have this timeline:\n| second | HP |\n| 11 | 20 |\n| 4 | 16 |"], "passed", ""),
            ([*PLAYING, "I have this timeline:\n| HP | round |\n| 19 | 2 |"], "failed", "is 20, expected 19"),
            ([*PLAYING, 'the server runs for "0.25" minutes', 'I have a HP of "22"'], "passed", ""),
            ([*PLAYING, 'I wait "1.5" rounds'], "could not tell", "not a whole number"),
            ([*PLAYING, 'I wait "90" days'], "could not tell", "from 0 to 28 days"),
            (
                [
                    *BALM[:-1],
                    'I give the character a balm effect of "20" for "15" seconds',
                    *PLAY,
                    'I see "worn off" on turn "3"',
                ],
                "passed",
                "",
            ),
            (
                [*ANN, 'I give the character a balm effect of "20" for "7" seconds'],
                "could not tell",
                "7 seconds is 1.4",
            ),
            (
                [
                    *ANN,
                    "I give the character these effects:\n|effect|amount|regenerations|\n|bless|1|1|",
                    *PLAY,
                    'I see "worn off" on turn "3"',
                ],
                "passed",
                "",
            ),
        ],
    )


def test_record_and_explain_follow_units_and_phrases(game):
    steps = [
        *PLAYING,
        'after "6" seconds I have a HP of "?"',
        'my HP stands at "?"',
        'typing "say hi" "2" times shows "You say" "?" times',
        "I have this timeline:\n  | regeneration | HP |\n  | 1 | ? |",
    ]
    file = game.scenarios({"recorded": "\n".join(f"* {step}" for step in steps)})
    assert game.cli("record", str(file)).code == 0
    text = file.read_text()
    assert all(part in text for part in ('HP of "18"', 'stands at "18"', '"You say" "2" times', "| 22")), text
    assert "<- 18 after 6 seconds" in game.cli("explain", str(file)).out


def test_doctor_prints_a_profile_that_loads_again(game):
    printed = game.cli("doctor", "--print-profile").out
    assert "extends" not in printed
    assert "harness-pw" not in printed
    game.write("game.toml", printed)
    check(game, [([WOUNDED, 'after "1" regeneration I have a HP of "8"'], "passed", "")])
