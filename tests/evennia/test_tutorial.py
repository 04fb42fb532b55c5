"""examples/evennia-tutorial: a game that others wrote, covered with no Python."""

import shutil

import pytest

from tests.evennia.example import prepared_cache
from tests.projects import ROOT, Project

# By a scenario's first words: its file, a true line, a false one, and what the failure then says.
FALSE = {
    "Four blows": ("ghost", 'I wait "95" seconds', 'I wait "105" seconds', "Ghostly apparition"),
    "A plain sword": ("ghost", 'room is "Dark cell"', 'room is "Limbo"', "is Dark cell"),
    "A fight survives": ("ghost", '"15" health', '"20" health', "= 15"),
    "The barrel": ("weapons", 'I carry "{weapon}"', 'I carry "golden {weapon}"', "golden"),
    "A slash": ("weapons", "| 126   | 194  |", "| 81    | 125  |", "between 81 and 125"),
    "A stab at": ("weapons", 'health is "10"', 'health is "15"', "is 10"),
    "A splinter": ("quest", '"176" seconds', '"181" seconds', "flickers and dies"),
    "The tomb that": ("quest", 'clue to "0"', 'clue to "2"', "Ancient tomb"),
    "The introduction": ("quest", 'choose "Using colors"', 'choose "About Evennia"', "Using colors"),
    "A builder": ("staff", 'to "Builder"', 'to "Helper"', "is not available"),
    "The admin hands": ("staff", "give sword = Ann", "drop sword", "not carrying anything"),
}


class Tutorial(Project):
    def __init__(self, path, prepared):
        self.path = path
        shutil.copytree(ROOT / "examples/evennia-tutorial", path, ignore=shutil.ignore_patterns(".harness"))
        (path / ".harness").mkdir()
        (path / ".harness" / "prepared").symlink_to(prepared)

    def behave(self, *arguments):
        return super().behave(*arguments, timeout=900)


@pytest.fixture
def tutorial(tmp_path, tmp_path_factory):
    return Tutorial(tmp_path / "tutorial", prepared_cache(tmp_path_factory))


@pytest.mark.timeout(900)
def test_it_passes(tutorial):
    result = tutorial.behave()

    assert [timeline.verdict for timeline in tutorial.timelines().values()] == ["passed"] * 19, result
    assert (
        sum(
            len(file.read_text().splitlines())
            for file in tutorial.path.glob("**/*.py")
            if ".harness" not in file.parts
        )
        == 2
    )


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_false_variants_fail(tutorial):
    for feature, true, false, _ in FALSE.values():
        file = tutorial.path / f"features/{feature}.feature"
        assert file.read_text().count(true) == 1
        file.write_text(file.read_text().replace(true, false))

    result = tutorial.behave()

    for start, (*_, message) in FALSE.items():
        [timeline] = [timeline for name, timeline in tutorial.timelines().items() if name.startswith(start)]
        assert timeline.verdict == "failed" and message in timeline.message, f"{start}: {result}"
