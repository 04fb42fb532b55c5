from tests.projects import BALM_START, Project

STEPS = """
import pathlib, subprocess
from behave import step

@step("the processes are listed")
def _(context):
    pathlib.Path("listed").write_bytes(subprocess.check_output(["ps", "axww", "-o", "args="]))
"""


def test_the_reference_server_is_not_given_the_password_as_an_argument(tmp_path, postgresql_url):
    project = Project(tmp_path)
    project.write("steps/own.py", STEPS)
    project.write("game.toml", 'extends = "reference"\n[database]\nurl = "{env.GAME_DATABASE}"')
    project.scenarios({"A": f"{BALM_START}And the processes are listed"})
    result = project.cli("run", "--profile", "game.toml", env={"GAME_DATABASE": postgresql_url})
    assert result.code == 0, result
    servers = [line for line in (tmp_path / "listed").read_text().splitlines() if "-m refserver" in line]
    address = postgresql_url.removesuffix("postgres")
    # Other tests may have servers of their own, but not on this database server.
    assert servers and not any(address in line for line in servers)
