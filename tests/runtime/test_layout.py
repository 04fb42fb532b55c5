from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.errors import CouldNotTell
from harness.runtime import close_all
from tests.runtime.helpers import SAMPLE_SERVER

PREPARED = (
    SAMPLE_SERVER
    + """
copy = { game = "{dir}/game" }
directory = "game"
env = { PORT = "{port}", HERE = "{workdir}" }
prepare = [["sh", "{dir}/migrate.sh"]]
"""
)
TEMPLATED = SAMPLE_SERVER + 'settings = { idle = true, round = 5 }\ntemplates = { "%s" = "config.in" }'


@pytest.fixture
def game(project):
    (project / "game").mkdir()
    (project / "game" / "world").write_text("meadow\n")
    (project / "migrate.sh").write_text("cat world /proc/sys/kernel/random/uuid > built")
    return project / "game"


def built(runtime):
    runtime.prepare({})
    return (runtime.workdir / "game" / "built").read_text()


def test_prepare_runs_once_and_each_scenario_gets_its_own_copy(make, kind, game):
    first = make(PREPARED, kind)
    (first.workdir / "scenario.db").write_text("rows")
    result = built(first)
    (first.workdir / "game" / "built").write_text("played")
    second = make(PREPARED, kind)
    assert built(second) == result
    assert result.startswith("meadow\n")
    assert not (second.workdir / "scenario.db").exists()
    assert not (game / "built").exists()


def test_prepare_runs_again_when_a_source_or_its_script_changes(make, game, project):
    built(make(PREPARED))
    (game / "world").write_text("desert\n")
    assert built(make(PREPARED)).startswith("desert\n")
    (project / "migrate.sh").write_text("echo new > built")
    assert built(make(PREPARED)) == "new\n"


def test_parallel_scenarios_share_one_preparation(make, game):
    runtimes = [make(PREPARED) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(built, runtimes))) == 1


def test_a_failed_preparation_is_tried_once_in_a_run_and_is_not_cached(make, game, project):
    tries = project / "tries"
    (project / "migrate.sh").write_text(f'echo try >> "{tries}"; touch built; echo no database; exit 1')
    for _ in range(2):
        with pytest.raises(CouldNotTell, match=r"exited with status 1. Its last lines:\n  no database"):
            built(make(PREPARED))
    assert tries.read_text() == "try\n"
    close_all()
    with pytest.raises(CouldNotTell, match="exited with status 1"):
        built(make(PREPARED))
    assert tries.read_text() == "try\ntry\n"
    (project / "migrate.sh").write_text("echo mended > built")
    assert built(make(PREPARED)) == "mended\n"


@pytest.mark.parametrize(
    "text", [PREPARED, SAMPLE_SERVER + 'copy = { game = "game" }'], ids=["prepared", "not"]
)
@pytest.mark.parametrize("links", [{"game/a": "."}, {"game/a": ".."}, {"game/a": "../b", "b/c": "../game"}])
def test_a_link_that_leads_round_in_a_circle_is_refused(make, game, project, text, links):
    (project / "b").mkdir()
    for name, target in links.items():
        (project / name).symlink_to(target)
    with pytest.raises(CouldNotTell, match=r"server.copy would never end: .*/game/a(/c)? is a link to "):
        make(text).prepare({})


def test_two_links_to_one_folder_are_no_circle(make, game):
    (game / "rooms").mkdir()
    (game / "rooms/inn").write_text("warm")
    for name in "a", "b":
        (game / name).symlink_to("rooms")
    runtime = make(SAMPLE_SERVER + 'copy = { "." = "game" }')
    runtime.prepare({})
    assert [(runtime.workdir / name / "inn").read_text() for name in "ab"] == ["warm", "warm"]


def test_the_scratch_folder_is_not_copied_into_itself(make):
    with pytest.raises(CouldNotTell, match=r"would never end: .* is the scratch folder"):
        make(SAMPLE_SERVER + 'copy = { again = "{workdir}" }').prepare({})


def test_a_copy_cannot_write_through_a_link(make, game, project):
    (game / "linked").symlink_to(game / "world")
    runtime = make(SAMPLE_SERVER + 'copy = { "." = "game" }')
    runtime.prepare({})
    (runtime.workdir / "linked").write_text("changed")
    assert (game / "world").read_text() == "meadow\n"


def test_a_copy_does_not_replace_the_scenarios_database(make, game):
    runtime = make(SAMPLE_SERVER + 'copy = { "." = "game" }')
    (runtime.workdir / "world").write_text("seeded")
    with pytest.raises(CouldNotTell, match="would overwrite world"):
        runtime.prepare({})


def test_a_missing_source_is_named(make):
    with pytest.raises(CouldNotTell, match=r"server.copy names .*/lib, which does not exist"):
        make(SAMPLE_SERVER + 'copy = { lib = "lib" }').prepare({})


def test_a_template_keeps_its_own_braces_encoding_and_line_ends(make, project):
    (project / "config.in").write_text("{port} {setting.round} {x} ${HOME} {{y}} é\r\n", encoding="utf-16")
    runtime = make(TEMPLATED % "etc/config")
    runtime.prepare({"setting.round": "2"})
    expected = runtime.values["port"] + " 2 {x} ${HOME} {{y}} é\r\n"
    assert (runtime.workdir / "etc/config").read_bytes() == expected.encode("utf-16")


@pytest.mark.parametrize(
    ("place", "values", "expected"),
    [("a.json", {}, "true"), ("a.json", {"setting.idle": "No"}, "false"), ("a.py", {}, "True")],
)
def test_a_boolean_is_written_in_the_files_language(make, project, place, values, expected):
    (project / "config.in").write_text("{setting.idle}")
    runtime = make(TEMPLATED % place)
    runtime.prepare(values)
    assert (runtime.workdir / place).read_text() == expected


def test_a_misspelt_setting_in_a_template_is_refused(make, project):
    (project / "config.in").write_text("{setting.rond}")
    with pytest.raises(CouldNotTell, match=r'config.in uses {setting.rond}.* Did you mean "setting.round"'):
        make(TEMPLATED % "config").prepare({})
