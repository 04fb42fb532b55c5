"""Servers that know nothing of the harness, driven by a profile alone."""

import json
import platform
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
import trustme

from tests import servers
from tests.clock.rig import PROBES
from tests.databases import free_port
from tests.faults.proxy import Proxy
from tests.projects import ROOT

ENTER = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'
ROUNDS = (
    ENTER
    + 'Then after "0" turns I have a current HP of "10"\n'
    + 'And after "3" turns I have a current HP of "13"\n'
    + 'When I type "look"\nThen I see "You typed: look"\n'
    + 'And after "6" turns I have a current HP of "19"'
)
CONTAINER = ("-D", "runtime=container")


def complete_profile():
    page = ROOT / "docs" / "profile.md"
    return re.search(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)[1]


def use_server(project, command, more=""):
    project.write("complete.toml", complete_profile())
    words = json.dumps([*map(str, command), "--host", "{host}", "--port", "{port}"])
    project.write("game.toml", f'extends = "complete.toml"\n[server]\ncommand = {words}\n{more}')
    project.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = game.toml\n")


def passes(project, *arguments, **options):
    result = project.behave(*arguments, **options)
    assert result.code == 0, result
    return list(project.timelines().values())


def story(timeline):
    """Each turn, with the instant of game time at which it ended."""
    turns = [turn for visit in timeline.visits for turn in visit.turns]
    return repr([(turn.number, turn.ended_at, turn.vitals, turn.text, turn.changes) for turn in turns])


@pytest.mark.parametrize("clock", ["stepped", "real"])
def test_the_complete_profile_drives_a_c_server(project, tmp_path, clock):
    game = tmp_path / "my game"
    servers.compile_c(servers.FOLDER / "select.c", game / "bin").rename(game / "bin" / "mygame")
    (game / "mygame.toml").write_text(complete_profile())
    project.scenarios({"one turn": ENTER + 'Then after "1" turns I have a current HP of "11"'})
    [timeline] = passes(project, "-D", f"profile={game / 'mygame.toml'}", "-D", f"clock={clock}")
    assert [turn.vitals["hp"] for turn in timeline.visits[0].turns[:2]] == [10, 11]


def assert_identical_runs(project, runs, *arguments):
    project.scenarios({f"run {number}": ROUNDS for number in range(runs)})
    stories = [story(timeline) for timeline in passes(project, *arguments)]
    assert stories == stories[:1] * runs


@pytest.mark.parametrize("runs", [2, pytest.param(20, marks=pytest.mark.soak)])
@pytest.mark.parametrize(
    "name", ["select", "epoll_timerfd", "setitimer", "forking", "wrapper", "threads", "node"]
)
def test_each_way_of_waiting_is_stepped_alike_every_time(project, name, runs):
    use_server(project, servers.command(name, project.path))
    assert_identical_runs(project, runs)


def for_old_glibc(name, folder):
    target = f"{platform.machine()}-linux-gnu.2.28"
    compiler = [sys.executable, "-m", "ziglang", "cc", "-target", target, "-std=gnu2x", "-O1"]
    subprocess.run([*compiler, servers.FOLDER / f"{name}.c", "-o", folder / name], check=True)
    return f"{{project}}/{name}"


@pytest.mark.container
@pytest.mark.parametrize(
    ("name", "image"),
    [
        pytest.param("wrapper", "old_glibc_image", marks=pytest.mark.soak),
        ("threads", "python_image"),
        *(
            pytest.param(name, "old_glibc_image", marks=pytest.mark.soak)
            for name in ("select", "epoll_timerfd", "setitimer", "forking")
        ),
    ],
)
def test_they_are_stepped_alike_in_a_container(project, request, name, image):
    shutil.copytree(servers.FOLDER, project.path / "servers")
    if name == "threads":
        command = ["{python}", "{project}/servers/threads.py"]
    elif name == "wrapper":
        command = ["/bin/sh", "{project}/servers/wrapper.sh", for_old_glibc("select", project.path)]
    else:
        command = [for_old_glibc(name, project.path)]
    use_server(project, command, f'[container]\nimage = "{request.getfixturevalue(image)}"')
    assert_identical_runs(project, 2, *CONTAINER)


def test_a_static_server_that_cannot_be_traced_is_refused_at_the_start_with_the_way_out(project):
    forbidding = servers.compile_c(PROBES / "without_ptrace.c", project.path)
    use_server(project, [forbidding, servers.compile_c(servers.FOLDER / "select.c", project.path, "-static")])
    project.scenarios({"static": ENTER + 'Then I see "HP: 10"'})
    assert project.behave().code == 1
    timeline = project.timelines()["static"]
    assert (timeline.verdict, timeline.steps[0].status) == ("could not tell", "failed")
    assert "statically linked" in timeline.message and "clock=real" in timeline.message
    passes(project, "-D", "clock=real")


@pytest.mark.soak
def test_200_ms_on_every_database_reply_change_no_turn(project, postgresql_url):
    project.copy_feature()
    first = ("--name", "limited by duration")
    [quick] = passes(project, *first, "-D", f"database={postgresql_url}")
    with closing(Proxy(postgresql_url, reply_delay=0.2)) as proxy:
        [slow] = passes(project, *first, "-D", f"database={proxy.url}")
    assert proxy.replies > 0
    assert story(slow) == story(quick)


@pytest.mark.container
def test_the_server_and_its_database_run_in_containers_on_a_private_network(
    project, python_image, postgresql_image
):
    project.write("game.toml", f'extends = "reference"\n[database.container]\nimage = "{postgresql_image}"')
    project.copy_feature()
    on_postgresql = 'Given I use the "minimal" database\nAnd the server is started\n'
    project.scenarios({"engine": on_postgresql + 'Then the query "SELECT inet_server_port()" returns "5432"'})
    assert len(passes(project, "-D", "profile=game.toml", *CONTAINER)) == 3


def test_a_running_server_is_attached_to_with_credentials_from_the_environment(project):
    port = str(free_port())
    project.write("game.toml", complete_profile().replace("seconds = 5", "seconds = 0.5"))
    project.scenarios({"attached": ENTER.replace(' as "Ann"', "") + 'And I type "hurt"\nThen I see "Ouch"'})
    env = {"MUD_HARNESS_PORT": port, "MUD_HARNESS_NAME": "Visitor", "MUD_HARNESS_PASSWORD": "open-sesame"}
    command = [sys.executable, ROOT / "tests" / "game" / "toy.py", "--port", port, "--round", "0.5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "Listening on" in server.stdout.readline()
            [timeline] = passes(project, "-D", "profile=game.toml", "-D", "runtime=attach", env=env)
            assert server.stdout.readline() == "password open-sesame\n"
            assert server.poll() is None
        finally:
            server.kill()
    assert timeline.visits[0].player == "Visitor"
    assert "open-sesame" not in repr(timeline)


FILE_GAME = """
import json, socket, ssl, sys, time
from pathlib import Path

config = json.loads(Path("config.json").read_text())
listener = socket.create_server((sys.argv[2], int(sys.argv[4])))
print("Listening on", flush=True)
player = listener.accept()[0]
if config["certificate"]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(config["certificate"])
    player = context.wrap_socket(player, server_side=True)
lines, answers = player.makefile(), []
for question in (b"Name: ", b"Password: ", b"Command: "):
    player.sendall(question)
    answers.append(lines.readline().strip())
hp, *effects = map(int, Path("players", answers[0].lower()).read_text().split())
while True:
    player.sendall(b"HP: %d/99> " % hp)
    time.sleep(5)
    hp += config["regeneration"] + sum(effects)
"""
FILE_PROFILE = """
templates = { "config.json" = "config.in" }
settings = { regeneration = 1, certificate = "" }
[effects]
Mending = 7
[seeding]
defaults = { hp = 20 }
[seeding.files.player]
path = "players/{character.lower}"
template = "{dir}/player.in"
effect_line = "{amount}"
"""
ANN = 'Given I add player and character "Ann"\n'


def use_file_game(project, profile=FILE_PROFILE):
    project.write(
        "config.in", '{"regeneration": {setting.regeneration}, "certificate": "{setting.certificate}"}'
    )
    project.write("player.in", "{field.hp}\n{effects}\n")
    use_server(project, ["{python}", project.write("game.py", FILE_GAME)], profile)


def after_two_turns(given, hp):
    return f'{ANN}{given}\n{ENTER}Then after "2" turns I have a current HP of "{hp}"'


def test_steps_fill_config_templates_and_player_files(project):
    use_file_game(project)
    project.scenarios(
        {
            "setting": after_two_turns('And I set the server setting "regeneration" to "4"', 28),
            "defaults again": after_two_turns("", 22),
            "field": after_two_turns('And I set the character\'s current HP to "3"', 5),
            "effect": after_two_turns('And I give the character a mending effect of "10" for "5" turns', 42),
        }
    )
    assert len(passes(project)) == 4


def test_a_tls_server_is_stepped_and_its_certificate_is_checked(project):
    authority, pem = trustme.CA(), project.path / "server.pem"
    authority.issue_cert("game.test").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(project.path / "ca.pem")
    profile = FILE_PROFILE.replace('certificate = ""', f'certificate = "{pem}"')
    profile += '[connection]\ntls = true\ntls_ca = "{dir}/ca.pem"\ntls_name = "game.test"'
    project.scenarios({"tls": after_two_turns("", 22)})
    use_file_game(project, profile)
    passes(project)
    use_file_game(project, profile.replace("game.test", "other.test"))
    assert project.behave().code == 1
    timeline = project.timelines()["tls"]
    assert timeline.verdict == "could not tell" and "other.test" in timeline.message, timeline.message


def test_the_harness_names_no_game_outside_profiles_templates_and_step_examples():
    package = ROOT / "harness"
    games, their_words = "dragons?spine|evennia|tbamud|circlemud|refserver", "balm"
    sources = [
        path
        for path in package.rglob("*")
        if path.suffix in (".py", ".c", ".h", ".sh", ".js", ".css", ".html", ".md")
        and not any(path.is_relative_to(package / folder) for folder in ("profile/bundled", "templates"))
    ]
    assert len(sources) > 100
    named = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in sources
        for line in path.read_text().splitlines()
        if re.search(games if path.parent.name == "steps" else f"{games}|{their_words}", line, re.IGNORECASE)
    ]
    assert named == []
