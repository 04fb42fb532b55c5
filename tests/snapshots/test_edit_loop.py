"""What `--watch` keeps, and what a change of the game's code runs again."""

import pytest

from tests.running.support import eventually, started
from tests.running.test_watch import WAITING, after, append
from tests.snapshots.conftest import scenario, sees

PREPARING = """
copy = { lib = "lib" }
env = { RAN = "{dir}/ran" }
prepare = [["sh", "-c", 'echo slow >> "$RAN"; cp lib/slow.txt lib/motto.txt; rm lib/junk']]
prepare_inputs = ["lib/slow.*"]
after_prepare = [["sh", "-c", 'echo quick >> "$RAN"; cd lib; test ! -e junk && cat code.txt >> motto.txt']]
"""


def test_watch_keeps_its_template_until_the_game_changes(little, tmp_path):
    little.write("motto.txt", "Old")
    little.write("lib/world.txt", "")
    little.configure(server='copy = { lib = "lib" }')
    little.scenarios({"A": scenario(hp=1)})
    with started(little, "run", "--watch", scratch=tmp_path / "scratch") as run:
        eventually(lambda: WAITING in run.output())
        _, copy = little.logins()
        assert "1 passed" in after(
            run, lambda: little.scenarios({"A": scenario("Ann", 2, sees("motto", "Old"))})
        )
        assert little.logins() == [copy]
        assert "1 failed" in after(run, lambda: little.write("motto.txt", "New"))
        for name in "game.py", "lib/world.txt":
            assert f"{name} changed." in after(run, lambda name=name: append(little.path / name, "\n"))


@pytest.fixture
def prepared(little):
    for name in ("slow.txt", "code.txt", "junk"):
        little.write(f"lib/{name}", name[0])
    little.configure(server=PREPARING)

    def run(motto, *arguments):
        little.write("ran", "")
        little.scenarios({"A": scenario("Ann", 1, sees("motto", motto))})
        little.servers(*arguments)
        return (little.path / "ran").read_text().split()

    assert run("sc") == ["slow", "quick"]
    return run


def test_prepare_runs_again_only_for_its_own_inputs(little, prepared):
    assert prepared("sc") == []
    little.write("lib/code.txt", "C")
    assert prepared("sC") == ["quick"]
    little.write("lib/slow.txt", "S")
    assert prepared("SC") == ["slow", "quick"]


def test_a_file_that_prepare_changes_is_one_of_its_inputs(little, prepared):
    little.write("lib/junk", "other")
    assert prepared("sc") == ["slow", "quick"]


def test_a_profile_with_its_own_prepare_inherits_nothing_that_goes_with_the_old(little, prepared):
    command = """[["sh", "-c", 'echo own >> "$RAN"; cp lib/code.txt lib/motto.txt']]"""
    little.write("own.toml", f'extends = "game.toml"\nserver.prepare = {command}')
    assert prepared("c", "-D", "profile=own.toml") == ["own"]
    little.write("lib/code.txt", "C")
    assert prepared("C", "-D", "profile=own.toml") == ["own"]


def test_an_input_that_is_not_there_is_refused(little, prepared):
    little.configure(server=PREPARING.replace("lib/slow.*", "./lib/slow.txt"))
    assert prepared("sc") == []
    little.configure(server=PREPARING.replace("lib/slow.*", "lib/slw.txt"))
    assert 'Did you mean "lib/slow.txt"' in little.behave().out
