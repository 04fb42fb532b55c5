"""`mud-harness explore` on a small game that breaks in known ways."""

import re
import signal
import subprocess

import distributed
import pytest

from tests.explore.support import IN_THE_GAME, START, explore, moves, open_fairground, written
from tests.projects import BIN
from tests.running.cluster import Cluster
from tests.search.support import paste, rerun_commands

INVARIANT = '[invariants]\n"HP is capped" = { vitals = "hp <= max_hp" }\n'


def test_each_cause_is_one_scenario_that_fails_under_plain_behave(project):
    open_fairground(project, "juggle,toss,sing,feast,leave", INVARIANT)
    result = explore(project, 400, "--out", "found.feature")
    assert result.code == 1, result
    assert re.search(r"\d+ s: [\d,]+ commands \(\d+/s\), \d+ verbs", result.out)
    invariant, crash, error = sorted(written(project, result).items())
    assert invariant[0] == 'Broken invariant: The invariant "HP is capped" does not hold'
    assert invariant[1][-2:] == ['I type "feast"', 'I wait "1" turns']
    assert re.fullmatch(r"Crash: The server exited with status 1 in pick at game.py:\d+", crash[0])
    assert re.fullmatch(r'I type "(juggle|toss) -?\d+"', crash[1][-1])
    assert re.fullmatch(r"Logged error: ERROR: Ann cannot sing x+", error[0])
    assert re.fullmatch(r'I type "sing x{201,400}"', error[1][-1])
    assert [len(steps) for steps in moves(project, result)] == [2, 1, 1]

    assert paste(project, *rerun_commands(result)).code == 1
    assert [timeline.verdict for timeline in project.timelines().values()] == ["failed"] * 3
    assert project.cli("lint", "found.feature").code == 0


def test_it_waits(project):
    open_fairground(project, "light")
    result = explore(project, 500, "--first")
    assert moves(project, result) == [['I type "light"', 'I wait "2" turns']]


@pytest.mark.soak
def test_a_crash_after_a_trips_last_move_is_not_lost(project):
    """The first words are asked in trips of one command, whose late reply is waited for."""
    open_fairground(project, "inventory")
    assert moves(project, explore(project, 1)) == [['I type "inventory"', 'I wait "2" turns']]


@pytest.mark.soak
def test_nor_is_one_behind_many_late_replies(project):
    open_fairground(project, "faint")
    [steps] = moves(project, explore(project, 200))
    assert steps[0] == 'I type "faint"' and 'I wait "9" turns' in steps


@pytest.mark.soak
def test_a_second_player_comes_and_a_connection_is_dropped(project):
    open_fairground(project, "crowd")
    [steps] = written(project, explore(project, 3000, "--first")).values()
    assert '"Visitor" logs on' in steps
    assert steps[-1].endswith(" the connection")
    assert not [step for step in steps if "type" in step]


@pytest.mark.soak
def test_a_server_that_spins_is_a_hang(project):
    open_fairground(project, "ponder", watchdog=1)
    [(name, steps)] = written(project, explore(project, 100, "--first")).items()
    assert (name, steps[-1]) == ("Hang: The server spins in ponder", 'I type "ponder"')


def test_words_come_from_the_profile_and_the_features(project):
    open_fairground(project, "secret,leave")
    result = explore(project, 60)
    assert (result.code, "No findings" in result.out) == (0, True), result
    assert not list(project.path.rglob("explored*"))

    other = project.scenarios({"Other": IN_THE_GAME + 'And I type "zzplugh"'}, "other.feature")
    assert moves(project, explore(project, 60, "--first")) == [['I type "zzplugh"']]
    other.unlink()
    open_fairground(project, "secret", '[explore]\nwords = ["zzplugh"]')
    assert moves(project, explore(project, 60, "--first")) == [['I type "zzplugh"']]


def test_what_is_forbidden_is_not_typed_even_abbreviated(project):
    open_fairground(project, "detonate,mix")
    assert len(written(project, explore(project, 60))) == 2
    open_fairground(project, "detonate,mix", '[explore]\nforbid = ["detonate", "mix acid"]')
    result = explore(project, 100)
    assert result.code == 0, result


def test_an_exit_in_good_order_is_no_finding_and_no_pass(project):
    open_fairground(project, "halt")
    result = explore(project, 60)
    assert result.code == 2, result
    assert 'The server exited with status 0 after "halt"' in result.out
    assert "No findings" in result.out


def test_a_game_that_gives_one_answer_to_everything_was_not_explored(project):
    open_fairground(project, "asleep,detonate")
    result = explore(project, 30)
    assert (result.code, "The explorer never got to play" in result.out) == (2, True), result


def test_a_flood_is_no_pass(project):
    open_fairground(project, "babble")
    result = explore(project, 30, "--first")
    assert result.code == 2, result
    assert re.search(r'It may hang after "babble.*The server wrote more than', result.out)


def test_a_server_that_falls_silent_with_no_marker_is_no_pass(project):
    open_fairground(project, "doze")
    profile = project.path / "game.toml"
    fence = 'fence = { send = "look", expect = "A fairground" }'
    profile.write_text(re.sub("marker = .*", fence, profile.read_text()))
    result = explore(project, 30, "--first")
    assert (result.code, 'It may hang after "doze' in result.out) == (2, True), result


def test_what_a_fresh_boot_does_not_repeat_is_no_finding(project, tmp_path):
    open_fairground(project, "gamble")
    result = explore(project, 60, "--first", env={"GAMBLED": str(tmp_path / "gambled")})
    assert result.code == 2, result
    assert "Seen, but not on a fresh boot: The server exited with status 1 in gamble" in result.out
    assert "No findings" in result.out


def outcome(project, *flags):
    result = explore(project, 100, *flags)
    counts = re.findall(r"([\d,]+) commands \(\d+/s\), (.*)", result.out)[-1]
    return result.code, counts, written(project, result)


def test_it_repeats_for_a_seed(project):
    open_fairground(project, "mix,toss")
    first, again, other = (outcome(project, "--seed", seed) for seed in "445")
    assert first == again != other


def test_jobs_share_the_commands_and_pool_their_findings(project):
    open_fairground(project, "detonate")
    result = explore(project, 40, "--jobs", "2")
    assert moves(project, result) in ([['I type "det"']], [['I type "detonate"']])
    assert 40 <= int(re.search(r"1 finding in (\d+) commands", result.out)[1]) < 80


@pytest.mark.soak
def test_jobs_and_a_cluster_of_that_size_do_the_same(project, tmp_path):
    open_fairground(project, "mix")
    on_jobs, cluster = outcome(project, "--jobs", "2"), Cluster(tmp_path / "dask")
    assert on_jobs[0] == 1
    try:
        cluster.start_scheduler()
        cluster.add_worker(), cluster.add_worker()
        with distributed.Client(cluster.address, set_as_default=False) as client:
            client.wait_for_workers(2)
        assert outcome(project, "--cluster", cluster.address) == on_jobs
    finally:
        cluster.close()


def test_an_interrupt_keeps_what_was_seen(project):
    open_fairground(project, "detonate")
    command = [BIN / "mud-harness", "explore", START, "--seconds", "200"]
    with subprocess.Popen(command, cwd=project.path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("To confirm"))
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    text = (project.path / re.search(r"to be confirmed is in (.*)", said)[1]).read_text()
    assert "None is shrunk or confirmed" in text
    assert 'I type "det' in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--runtime", "attach"], "must never play a live game"),
        (["--clock", "real"], "needs the stepped clock"),
        (["--seconds", "0"], "--seconds must be a number above 0"),
        (["--out", "features/test.feature"], "overwrites nothing"),
    ],
)
def test_refusals(project, flags, words):
    open_fairground(project, "detonate")
    result = explore(project, 10, *flags)
    assert (result.code, words in result.out) == (2, True), result


def test_a_start_that_fails_is_no_finding(project):
    open_fairground(project, "detonate")
    project.scenarios({"Start": IN_THE_GAME + 'And I type "detonate"'})
    result = explore(project, 10)
    assert (result.code, "Cannot start from the end of" in result.out) == (2, True), result


@pytest.mark.soak
def test_rounds_that_stop_for_a_bystander_too_are_a_hang(project):
    open_fairground(project, "doze")
    [(name, steps)] = written(project, explore(project, 300, "--first")).items()
    assert name == "Hang: The server has stopped playing rounds"
    assert any(step.endswith('"doze"') for step in steps)


@pytest.mark.soak
def test_new_lines_lead_through_a_lock_that_shows_nothing(project):
    open_fairground(project, "safe")
    result = explore(project, 3000, "--first", "--coverage")
    assert moves(project, result) == [
        [f'I type "{word}"' for word in ("red", "blue", "grey", "pink", "blue")]
    ]
    assert explore(project, 3000, "--first").code == 0
