import shutil

import pytest

from harness.cli import main
from harness.report import retention
from harness.report.runs import RunFolder
from tests.coverage.support import Game, lcov, measure


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    sample = Game(tmp_path_factory.mktemp("measured"), "py")
    measure(sample)
    return sample


@pytest.fixture
def covers(measured, monkeypatch, capsys):
    def ask(*arguments, folder=measured.path):
        monkeypatch.chdir(folder)
        code = main(["covers", *map(str, arguments)])
        return code, *capsys.readouterr()

    return ask


def test_covers_lists_the_scenarios_that_reach_a_line(measured, covers):
    listed = "".join(f"{measured.timelines()[name].location}  {name}\n" for name in ("Wave", "Both"))
    line = measured.line("wave")
    assert covers(f"game/game.py:{line}") == (0, listed, "")
    assert covers(f"game.py:{line}") == (0, listed, "")
    assert covers(f"game.py:{line}", folder=measured.folder) == (0, listed, "")
    assert covers(f"{measured.source}:{line}", "--run", lcov(measured).parent) == (0, listed, "")
    assert covers("unused.py:2") == (
        1,
        "",
        "No scenario reaches game/spells/unused.py:2, of the 3 that ran.\n",
    )


def test_covers_cannot_tell_of_what_was_not_measured(measured, covers, tmp_path):
    line, changed = measured.line("wave"), shutil.copytree(measured.path, tmp_path / "changed", symlinks=True)
    (changed / "game/game.py").write_text("\n" + measured.source.read_text())
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/coverage.json").write_text('{"version": 1}')
    answers = {
        f"The nearest is on line {line}.": covers(f"game.py:{line + 1}"),
        'Did you mean "game.py"?': covers("gaem.py:1"),
        "environment.py is not among the measured files": covers("environment.py:1"),
        "No run here has coverage": covers("game.py:1", folder=tmp_path),
        "has changed since it was measured": covers(f"game.py:{line}", folder=changed),
        "is damaged": covers("game.py:1", "--run", tmp_path / "damaged"),
    }
    for words, (code, out, error) in answers.items():
        assert (code, out) == (2, "") and words in error


def shard(sample, number, *arguments):
    assert sample.cli("run", "--shard", f"{number}/2", *arguments).code == 0
    return lcov(sample).parent.resolve()


def test_shards_from_other_folders_merge_into_the_coverage_of_one_run(measured, tmp_path):
    whole, *samples = (Game(tmp_path / str(number), "py") for number in range(3))
    shards = [shard(sample, number, "--coverage") for number, sample in enumerate(samples, 1)]
    assert whole.cli("merge", *shards).code == 0
    assert lcov(whole).read_text() == lcov(measured).read_text().replace(str(measured.path), str(whole.path))
    assert whole.cli("covers", f"game.py:{whole.line('bow')}").out.split()[1::2] == ["Bow", "Both"]


@pytest.mark.soak
def test_shards_that_did_not_measure_the_same_source_are_not_merged(tmp_path):
    whole, other = Game(tmp_path / "1", "py"), Game(tmp_path / "2", "py")
    first = shard(whole, 1, "--coverage")
    result = whole.cli("merge", first, shard(other, 2))
    assert result.code == 2 and "has no coverage, and other shards have" in result.out
    other.source.write_text("\n" + whole.source.read_text())
    result = whole.cli("merge", first, shard(other, 2, "--coverage"))
    assert result.code == 2 and "another version of game/game.py" in result.out


def test_an_old_run_is_removed_with_its_coverage(measured, tmp_path):
    old = shutil.copytree(lcov(measured).parent, tmp_path / ".harness/runs/2000")
    for _ in range(retention.RUNS_KEPT):
        RunFolder.create(tmp_path).finish()
    assert not old.exists()
