import json

import pytest

from tests.servers import FOLDER, runtimes

FROM_THE_MILLISECOND = "const ms = Date.now() % 1000; Math.random = () => ms / 1000;"


def examine(project, command, line=""):
    project.write("game.toml", runtimes.profile(command, line))
    return project.cli("doctor", "--profile", "game.toml", "--roll", "roll")


def assert_mended(result):
    assert result.code == 0, result
    assert "dice           ok: they repeat, and another seed changes them" in result.out


def advice_in(result, finding):
    assert result.code == 2, result
    assert "dice           FAILED" in result.out, result
    assert finding in result.out, result
    return result.out.strip().rpartition(":  ")[2]


def test_it_gives_the_flag_that_fixes_nodes_dice(project):
    flag = advice_in(examine(project, ["node", FOLDER / "node.js"]), "gives different results")
    assert_mended(examine(project, ["node", json.loads(flag), FOLDER / "node.js"]))


def test_it_gives_the_line_that_lets_the_seed_reach_dice_from_the_millisecond(project):
    command = ["node", "--require", project.write("dice.js", FROM_THE_MILLISECOND), FOLDER / "node.js"]
    line = advice_in(examine(project, command), "the same results for three seeds")
    assert_mended(examine(project, command, line))


@pytest.mark.soak
def test_it_gives_the_line_that_stops_threads_from_racing(project, tmp_path):
    command = runtimes.command("java", tmp_path)
    assert_mended(examine(project, command, advice_in(examine(project, command), "gives different results")))
