"""Projects whose game is game.c or game.py. A comment there names each line that a test looks for."""

import re
import shutil
import subprocess
from pathlib import Path

from tests.projects import Project
from tests.servers import FOLDER, compile_c
from tests.servers.runtimes import profile

HERE = Path(__file__).parent
START = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'


def typing(*commands):
    return START + "".join(f'And I type "{each}"\nThen I see "You typed: {each}"\n' for each in commands)


THREE = {"Wave": typing("wave", "roll"), "Bow": typing("bow"), "Both": typing("wave", "bow")}


class Game(Project):
    def __init__(self, path, language, server_lines="", flags=("--coverage",)):
        super().__init__(path)
        self.folder = path / "game"
        self.folder.mkdir()
        self.source = Path(shutil.copy(HERE / f"game.{language}", self.folder))
        self.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = game.toml\n")
        if language == "c":
            shutil.copy(FOLDER / "dialogue.h", self.folder)
            self.serve([compile_c(self.source, self.folder, *flags)], server_lines)
        else:
            self.write("game/spells/__init__.py", "")
            self.write("game/spells/unused.py", "def cast():\n    return 1\n")
            self.serve(["{python}", "game/game.py"], f'copy.game = "{{project}}/game"\n{server_lines}')
        self.scenarios(THREE)

    def serve(self, words, server_lines=""):
        self.write("game.toml", profile(words, server_lines))

    def line(self, mark):
        lines = enumerate(self.source.read_text().splitlines(), 1)
        [number] = [number for number, text in lines if re.search(rf"(# |/\* ){mark}( \*/)?$", text)]
        return number

    def counts(self, *marks):
        lines = records(self)[self.source]
        return [lines[self.line(mark)] for mark in marks]


def measure(project, *arguments, **options):
    """The text of coverage.lcov, after a run that passes."""
    result = project.cli("run", "--coverage", *arguments, **options)
    assert result.code == 0, result
    return lcov(project).read_text()


def lcov(project):
    return project.path / ".harness/runs/latest/coverage.lcov"


def records(project):
    """The count of each line, and of each function by its name, by file."""
    found = {}
    for record in lcov(project).read_text().split("end_of_record")[:-1]:
        lines = {int(line): int(count) for line, count in re.findall(r"(?m)^DA:(\d+),(\d+)$", record)}
        functions = {name: int(count) for count, name in re.findall(r"(?m)^FNDA:(\d+),(.*)$", record)}
        found[Path(re.search(r"SF:(.*)", record)[1])] = lines | functions
    return found


def genhtml_totals(project):
    """Lines run, lines, functions called and functions."""
    command = ["genhtml", "-o", project.path.with_name("html"), lcov(project)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd="/")
    assert done.stderr == ""
    return [int(number) for pair in re.findall(r"\((\d+) of (\d+) ", done.stdout) for number in pair]
