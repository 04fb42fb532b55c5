import re
from statistics import fmean, median

import pytest

from harness.cli import main
from tests.balance.conftest import ROLL, START


def row(result, figure, label=""):
    """{heading: cell}"""
    table = next(part for part in result.out.split("\n\n") if part.startswith(f"  {figure}  "))
    (_, *headings), *rows = (re.split(r"  +", line.strip()) for line in table.splitlines())
    cells = next(cells[1:] for cells in rows if cells[0] == label) if label else rows[0]
    return dict(zip(headings, cells, strict=True))


def test_each_run_gives_what_the_game_did(fights):
    arena, result = fights
    runs = arena.runs()
    assert [int(run["seed"]) for run in runs] == [*range(1, 13)] * 2, result
    for run in runs:
        bites = int(run["turns:8"]) - 1
        assert int(run["hp"]) == int(run["hp:11"]) == 100 - bites
        assert int(run["seconds:7..8"]) == 5 * (bites + 1)
        assert run["verdict"] == ("passed" if bites <= 8 else "failed")
    assert {run["turns:8"] for run in runs[12:]} == {"3"}
    assert {run["loot"] for run in runs} == {"<i>gem</i>", "'=1+1"}


def test_the_rows_of_an_outline_stand_side_by_side_with_their_failed_runs(fights):
    arena, result = fights
    runs = arena.runs()[:12]
    hp, failed = [int(run["hp"]) for run in runs], sum(run["verdict"] == "failed" for run in runs)
    shown = row(result, "hp", "dagger")
    low, high = map(float, shown["95% interval"].split(" to "))
    assert low < fmean(hp) < high
    assert float(shown["mean"]) == pytest.approx(fmean(hp), abs=0.051)
    assert [float(shown[each]) for each in ("runs", "min", "50%", "max")] == [
        12,
        min(hp),
        median(hp),
        max(hp),
    ]
    assert (result.code, f"dagger: It includes {failed} run" in result.out) == (1, True), result
    assert row(result, "passed", "dagger")["share"] == f"{1 - failed / 12:.1%}"
    gems = sum("gem" in run["loot"] for run in runs)
    assert row(result, 'loot = "<i>gem</i>"', "dagger")["share"] == f"{gems / 12:.1%}"


@pytest.mark.soak
def test_a_row_of_numbers_is_named_by_its_heading(arena):
    steps = (START + 'And I wait "<pause>" turns').replace("\n", "\n  ")
    arena.write(
        "features/a.feature", f"Feature: A\nScenario Outline: B\n{steps}\nExamples:\n|pause|\n|2|\n|3|"
    )
    result = arena.cli("sweep", "--seeds", "1", "-m", "turns:6")
    assert [row(result, "turns:6", f"pause {turns}")["mean"] for turns in "23"] == ["2", "3"]


def test_a_row_with_an_empty_cell_has_a_name(arena):
    outline = f'Scenario Outline: B\n{START}And I type "roll <die>"\nExamples:\n|die|\n||\n|big|'
    arena.write("features/a.feature", f"Feature: A\n{outline}")
    assert row(arena.cli("sweep", "--seeds", "1", "-m", "passed"), "passed", "no die")["runs"] == "1"


def test_runs_that_are_all_alike_get_no_interval(fights):
    _, result = fights
    assert row(result, "turns:8", "wand")["95% interval"] == "-"
    assert "wand: All gave one value, so there is no interval. Up to 22% of seeds may differ." in result.out
    assert "same run" not in result.out  # The loot differs.


def test_a_length_counts_turns_however_the_step_waits(arena):
    steps = 'And I wait "2" turns\nAnd I type "kill wand"\nThen I see "dies"\nAnd I drop the connection\n'
    arena.scenarios({"Waits": START + steps + 'And the server runs for "4" turns'})
    lengths = {"turns:7": "2", "turns:8": "0", "turns:9": "3", "turns:7..9": "5", "turns:11": "4"}
    result = arena.cli("sweep", "--seeds", "1", *(f"-m{each}" for each in lengths))
    assert lengths.items() <= arena.runs()[0].items(), result


def test_each_player_has_vitals(arena):
    steps = (
        'And I type "kill wand"\nAnd I log on as "Bob"\nAnd "Bob" enters the game\nAnd "Ann" waits "4" turns'
    )
    arena.scenarios({"Two": START + steps})
    result = arena.cli("sweep", "--seeds", "1", "-mAnn.hp", "-mBob.hp", "-mBop.hp", "-mBop.hp:10")
    assert 'The step on line 10 checked no HP of "Bop".' in result.out
    assert [arena.runs()[0][f"{name}.hp"] for name in ("Ann", "Bob", "Bop")] == ["98", "100", ""], result
    assert (result.code, '"Bop" has not logged on. Did you mean "Bob"?' in result.out) == (2, True), result


def test_a_final_vital_is_that_of_the_scenarios_end(arena):
    fight = START + 'And I type "kill dagger"\nAnd I wait "1" turn\n'
    second = START + 'And I type "kill dagger"\nAnd I log on as "Bob"\nAnd "Bob" enters the game\n'
    ends = {
        "Time passes uncounted": fight + 'And the server runs for "3" turns',
        "Another counts further": second + 'And "Ann" waits "1" turn\nAnd "Bob" waits "4" turns',
        "The failure's table takes more turns": fight + 'And I type "roll"\nThen I have a HP of "5"',
        "So another's value is gone": second + 'Then after "2" turns "Bob" has a HP of "5"',
    }
    arena.scenarios(ends)
    result = arena.cli("sweep", "--seeds", "1", "-m", "Ann.hp")
    assert [run["Ann.hp"] for run in arena.runs()] == ["96", "96", "99", ""], result


def test_late_vitals_are_awaited_once_for_all_players(arena):
    profile = (arena.path / "arena.toml").read_text()
    arena.write("arena.toml", profile.replace("[vitals]", "[vitals]\ndelay_seconds = 3"))
    second = 'And I log on as "Bob"\nAnd "Bob" enters the game\nAnd "Bob" types "kill dagger"'
    arena.scenarios({"Two": START + second})
    result = arena.cli("sweep", "--seeds", "1", "-mAnn.hp", "-mBob.hp")
    assert arena.runs()[0]["Bob.hp"] == "100", result


def test_digits_in_groups_are_a_number_and_no_figure_hides_a_column(arena):
    arena.scenarios({"Gold": START + 'And I type "pick 12,345"\nAnd I remember "pick ([\\d,]+)" as "seed"'})
    result = arena.cli("sweep", "--seeds", "1", "-m", "seed")
    assert row(result, "seed")["mean"] == "12345"
    assert {"seed": "1", "{seed}": "12345"}.items() <= arena.runs()[0].items()


def test_a_fight_that_was_cut_short_gives_no_value_and_is_named(arena):
    arena.scenarios({"Short": START + 'And I type "kill dagger"\nThen within "8" turns I see "dies"'})
    result = arena.cli("sweep", "--seeds", "1..8", "-m", "turns:8", "-m", "hp")
    failed = [run for run in arena.runs() if run["verdict"] == "failed"]
    assert {(run["turns:8"], run["hp"]) for run in failed} == {("", "")}, result
    assert row(result, "turns:8")["runs"] == f"{8 - len(failed)} of 8"
    assert "gave no value. The rest may be biased." in result.out
    assert re.search(rf"seeds? {failed[0]['seed']}\b.*: The step on line 8 did not pass", result.out)


def test_a_value_that_was_to_be_replaced_is_not_counted(arena):
    again = 'And I type "pick {}"\nAnd I remember "pick (\\d+)" as "damage"'
    arena.scenarios({"Twice": ROLL + again.format("7"), "Once": ROLL + again.format("none")})
    result = arena.cli("sweep", "--seeds", "1", "-m", "damage")
    assert [run["damage"] for run in arena.runs()] == ["7", ""], result
    assert "The run did not get past line 19, which remembers it." in result.out


def test_a_remembered_password_is_masked(arena):
    arena.scenarios({"Pick": START + 'And I type "pick sesame99"\nAnd I remember "pick (\\w+)" as "word"'})
    arena.cli("sweep", "--seeds", "1", "-m", "word", env={"MUD_HARNESS_PASSWORD": "sesame99"})
    assert arena.runs()[0]["word"] == "********"


@pytest.mark.soak
def test_it_stops_at_the_margin(arena):
    arena.scenarios({"Roll": ROLL})
    result = arena.cli("sweep", "-m", "damage", "--margin", "0.3", "-j2")
    rolls = [int(run["damage"]) for run in arena.runs()]
    low, high = map(float, row(result, "damage")["95% interval"].split(" to "))
    assert (result.code, 100 < len(rolls) < 200) == (0, True), result
    assert (low < 3.5 < high, high - low <= 0.61) == (True, True), result
    assert f"The margin of 0.3 was reached after {len(rolls)} runs." in result.out


@pytest.mark.soak
def test_where_it_stops_does_not_depend_on_jobs_and_each_scenario_stops_by_itself(arena):
    arena.scenarios({"Roll": ROLL, "Alike": ROLL.replace('"roll', '"pick 4', 1).replace('"roll', '"pick')})
    outputs = []
    for jobs in ("1", "3"):
        result = arena.cli("sweep", "-m", "damage", "--margin", "0.3", "--seeds", "1..170", "-j", jobs)
        outputs.append((result, arena.runs()))
    assert outputs[0] == outputs[1]
    assert "was reached after 125 runs" in result.out
    assert (result.code, "was not reached in 170 runs by damage" in result.out) == (2, True), result


def test_a_plain_sweep_writes_no_figures(arena):
    arena.scenarios({"Roll": ROLL})
    result = arena.cli("sweep", "--seeds", "1..4")
    assert result.out.endswith("Repeated 1 run, with the same result.\n"), result
    assert "same run" not in result.out  # The dice fall in a turn that never ends.
    assert not (arena.path / ".harness/balance").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            "-m damge",
            'Cannot measure damge. It is no vital, and no step remembers it. Did you mean "damage"?',
        ),
        ("-m turns", "A length needs the line of its step, as in turns:8."),
        ("-m turns:3", "No chosen scenario has a step on line 3."),
        ("-m hp:7..8", "Only a length takes a range of lines."),
        ("--csv features/test.feature", "does not end in .csv, so it is not replaced"),
        ("--report behave.ini", "does not end in .html, so it is not replaced"),
        ("--report none/a.html", "there is no folder none"),
    ],
)
def test_a_figure_that_cannot_be_had_is_refused_before_any_run(arena, flags, message):
    arena.scenarios({"Roll": ROLL})
    result = arena.cli("sweep", *flags.split())
    assert (result.code, message in result.out, result.out.count("\n")) == (2, True, 1), result


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sweep --margin 0", "--margin takes a number above 0"),
        ("sweep --margin nan", "--margin takes a number above 0"),
        ("sweep --margin 1 --seeds 1..99", "--margin needs 100 seeds or more"),
        ("sweep -m hp --phases 3", "cannot go with --phases"),
        ("sweep -m hp --seed 3", "the setting seed allows one"),
        ("compare --new a.toml -m hp", "Add --seeds"),
        ("compare --new a.toml --seeds 200", "--seeds has 1. Give a range"),
        ("compare --new seed=2 --seeds 1..20", "cannot go with the setting seed"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(capsys, monkeypatch, tmp_path, command, message):
    monkeypatch.chdir(tmp_path)
    assert (main(command.split()), message in capsys.readouterr().err) == (2, True)
