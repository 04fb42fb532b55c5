import json
import re
import shutil
import subprocess

import pytest

from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.world import World
from harness.game.game import game_in
from tests.coverage.support import START, Game, genhtml_totals, lcov, measure, records, typing
from tests.projects import ROOT, Project


def texts(project):
    timelines = project.timelines().items()
    return {name: [(t.ended_at, t.text) for t in timeline.visits[0].turns] for name, timeline in timelines}


def require_same_however_it_is_run(project):
    first = measure(project)
    [known] = (project.path / ".harness/snapshots").iterdir()
    assert json.loads(known.read_text())["refusal"] == ""  # So the next run is all on copies.
    assert measure(project, "-j", "2") == first
    assert measure(project, "-D", "snapshot=off") == first


def test_a_sample_is_the_same_with_one_job_two_jobs_and_no_snapshots(sample):
    before = set(sample.folder.rglob("*"))
    require_same_however_it_is_run(sample)
    assert sample.counts("boot", "wave", "bow", "sulk") == [3, 2, 2, 0]
    found = records(sample)
    assert [found[sample.source][name] for name in ("main", "wave", "sulk")] == [3, 2, 0]
    if sample.source.suffix == ".py":
        assert found.keys() == {sample.source, sample.folder / "spells/unused.py"}
        assert found[sample.folder / "spells/unused.py"] == {1: 0, 2: 0, "cast": 0}
    else:
        assert found.keys() == {sample.source, sample.folder / "dialogue.h"}
    assert set(sample.folder.rglob("*")) == before
    assert not list(sample.path.rglob(".coverage*"))


def test_the_reference_server_is_the_same_however_it_is_run_and_genhtml_agrees(tmp_path):
    project = Project(tmp_path / "project")
    project.copy_feature()
    require_same_however_it_is_run(project)
    found = records(project)
    assert set(found[ROOT / "refserver/areas/healer.py"].values()) == {0}
    assert found[ROOT / "refserver/__main__.py"]["main"] == len(project.timelines())
    lines = [count for file in found.values() for key, count in file.items() if isinstance(key, int)]
    functions = [count for file in found.values() for key, count in file.items() if isinstance(key, str)]
    totals = [sum(map(bool, lines)), len(lines), sum(map(bool, functions)), len(functions)]
    assert genhtml_totals(project) == totals


def test_the_dice_and_times_are_those_of_a_run_without_coverage(sample):
    if sample.source.suffix == ".c":
        sample.scenarios(
            {"Roll": typing("roll") + 'When the server runs for "2" turns\nThen I see "You roll"'}
        )
    assert sample.cli("run").code == 0
    assert not lcov(sample).exists()
    plain = texts(sample)
    assert "You roll" in str(plain)
    measure(sample)
    assert texts(sample) == plain
    assert genhtml_totals(sample)[0] > 0


def test_lines_outlive_each_way_in_which_a_server_ends(sample):
    again = START.replace("Given the server is started\n", "")
    sample.scenarios(
        {
            "Restart": typing("wave") + "When the server is restarted\n" + again + 'And I type "bow"',
            "Kill": typing("sulk") + "When the server is killed",
            "Crash": START + 'And I type "crash"\nThen the server crashes',
            "Vanish": START + 'And I type "vanish"\nThen the server crashes',
        }
    )
    measure(sample)
    assert sample.counts("boot", "wave", "bow", "sulk", "crash", "vanish") == [4, 1, 1, 1, 1, 1]


def test_a_shared_server_goes_on_and_each_scenario_gets_its_own_lines(tmp_path, language):
    sample = Game(tmp_path / "project", language, "shared = true")
    measure(sample)
    assert sample.counts("boot", "wave", "bow", "sulk") == [1, 2, 2, 0]


def test_a_live_server_tells_its_lines_so_far_and_plays_on_alike(sample):
    def play(*, asking):
        told = []
        settings = Settings(str(sample.path / "game.toml"), line_coverage="on")
        with game_in(world := World(Setup(settings, sample.path))) as game:
            game.start()
            player = game.log_on("Ann")
            player.enter_game()
            for command in ("roll", "wave", "bow"):
                player.type(command)
                if asking:
                    told.append(world.server.meter.so_far().lines())
            if sample.source.suffix == ".c":
                player.wait(2)
        timeline = world.timeline
        return told, timeline.coverage, [(turn.ended_at, turn.text) for turn in timeline.visits[0].turns]

    told, *asked = play(asking=True)
    marks = [(f"game/{sample.source.name}", sample.line(mark)) for mark in ("boot", "wave", "bow")]
    assert [[mark in lines for mark in marks] for lines in told] == [[1, 0, 0], [1, 1, 0], [1, 1, 1]]
    assert "You roll" in str(asked[1])
    assert asked == [*play(asking=False)[1:]]


def test_a_process_that_exits_on_a_shared_server_does_not_give_its_old_lines_again(tmp_path):
    sample = Game(tmp_path / "project", "c", "shared = true")
    sample.scenarios({"Wave": typing("wave"), "Leave": START + 'And I type "leave"'})
    assert sample.cli("run", "--coverage").code == 1
    assert sample.counts("boot", "wave", "leave") == [1, 1, 1]


@pytest.mark.parametrize(
    "start",
    [
        "(task := greenlet.greenlet(tasks.pause)).switch()",
        "(task := threading.Thread(target=tasks.note)).start(); task.join(); tasks.frames.clear()",
    ],
    ids=["a paused greenlet", "the frame of an ended thread"],
)
def test_another_stack_does_not_disturb_the_main_one(tmp_path, start):
    sample = Game(tmp_path / "project", "py")
    sample.write(
        "game/tasks.py",
        """\
        import greenlet, sys
        frames = []
        def pause():
            greenlet.getcurrent().parent.switch()
        def note():
            frames.append(sys._getframe())
        """,
    )
    main = f"def main():\n    import greenlet, tasks; {start}\n"
    sample.source.write_text(sample.source.read_text().replace("def main():\n", main))
    sample.scenarios({"Wave": typing("wave")})
    measure(sample)
    assert sample.counts("boot", "wave", "bow") == [1, 1, 0]


@pytest.mark.soak
def test_on_the_real_clock(sample):
    sample.scenarios({"Wave": typing("wave"), "Crash": START + 'And I type "crash"\nThen the server crashes'})
    measure(sample, "--clock", "real")
    assert sample.counts("boot", "wave", "crash", "sulk") == [2, 1, 1, 0]


@pytest.mark.soak
def test_a_game_that_server_prepare_builds_has_the_paths_of_its_source(tmp_path):
    sample = Game(tmp_path / "project", "c", flags=())
    (sample.folder / "game").unlink()
    build = '["sh", "-c", "cd src && gcc -std=gnu2x --coverage game.c -o built && ./built"]'
    sample.serve(["{workdir}/src/built"], f'copy.src = "{{project}}/game"\nprepare = [{build}]')
    measure(sample)
    assert sample.counts("boot", "wave", "sulk") == [3, 2, 0]


@pytest.mark.soak
def test_commands_that_are_built_with_coverage_leave_no_counters_and_do_not_count(tmp_path):
    sample = Game(tmp_path / "project", "c", 'prepare = [["{project}/game/game"]]')
    sample.scenarios({"Leave": START + 'And I type "leave"\nThen the server crashes'})
    measure(sample)
    assert sample.counts("leave", "wave") == [1, 0]
    assert not list(sample.path.rglob("*.gcda"))


@pytest.mark.soak
def test_the_servers_own_sitecustomize_still_runs(tmp_path):
    sample = Game(tmp_path / "project", "py", 'env.PYTHONPATH = "{project}/site"')
    sample.write("site/sitecustomize.py", "print('customized')")
    sample.scenarios({"Wave": typing("wave")})
    measure(sample)
    assert sample.timelines()["Wave"].log[0].text == "customized"


@pytest.mark.soak
def test_an_installed_game_counts_if_python_runs_it_or_it_is_named(tmp_path):
    sample = Game(tmp_path / "project", "py")
    sample.scenarios({"Wave": typing("wave")})
    sample.write("site-packages/mud/__init__.py", "import library, named")
    others = {name: sample.write(f"site-packages/{name}.py", "x = 1") for name in ("library", "named")}
    sample.source = shutil.copy(sample.source, others["named"].parent / "mud/__main__.py")
    env = 'env = { PYTHONPATH = "{project}/site-packages", MUD_HARNESS_COVERAGE_PACKAGES = "named" }'
    sample.serve(["{python}", "-m", "mud"], env)
    measure(sample)
    assert {path.name for path in records(sample)} == {"__init__.py", "__main__.py", "named.py"}
    assert sample.counts("wave", "bow") == [1, 0]


@pytest.mark.soak
def test_cpp_in_a_shared_library_with_templates_and_a_process_for_each_player(tmp_path):
    sample = Game(tmp_path / "project", "c")
    rules = sample.write(
        "game/rules.cpp",
        """\
        #include <vector>
        template <class T> T add(T a, T b) {
            return a + b;
        }
        int unused(int a, int b) {
            return a - b;
        }
        int total = add(1, 2) + add(1.0, 2.0) + std::vector<int>(3).size();
        """,
    )
    shutil.copy(ROOT / "tests/servers/forking.c", sample.folder)
    build = (
        "g++ --coverage -shared -fPIC rules.cpp -o librules.so && "
        "gcc -std=gnu2x --coverage forking.c -Wl,--no-as-needed $PWD/librules.so -o forking"
    )
    subprocess.run(build, shell=True, cwd=sample.folder, check=True)
    sample.serve([sample.folder / "forking"])
    assert measure(sample) == measure(sample, "-D", "snapshot=off")
    found = records(sample)
    assert {path.name for path in found} == {"rules.cpp", "forking.c", "dialogue.h"}
    assert [found[rules][key] for key in (3, 6, "unused(int; int)")] == [3, 0, 0]
    assert found[sample.folder / "dialogue.h"]["answer"] == 3
    assert genhtml_totals(sample)[3] == len(re.findall("FN:", lcov(sample).read_text()))


@pytest.mark.soak
def test_a_crash_under_address_sanitizer(tmp_path):
    sample = Game(tmp_path / "project", "c", flags=("--coverage", "-g", "-fsanitize=address"))
    sample.scenarios({"Wave": typing("wave"), "Crash": START + 'And I type "crash"'})
    assert sample.cli("run", "--coverage").code == 1
    assert sample.counts("boot", "wave", "crash", "sulk") == [2, 1, 1, 0]
