import os
import signal
import socket
from pathlib import Path

import pytest

from harness.errors import CouldNotTell
from harness.runtime import ports, process_supervisor, remove_scratch_folder, scratch_folder
from tests.runtime.helpers import (
    SAMPLE_SERVER,
    ask,
    await_ready,
    boot,
    eventually,
    processes_naming,
    shell_server,
    start,
)


def with_flag(flag):
    return SAMPLE_SERVER.replace('"{port}"', f'"{{port}}", "{flag}"')


def test_a_daemon_that_hides_its_environment_is_killed(make, project):
    script = f"env -i setsid -f sh -c 'echo Listening on; sleep 600; true' {project.parent}"
    runtime = boot(make(shell_server(script)))
    assert processes_naming(project.parent)
    runtime.close()
    assert not processes_naming(project.parent)


def test_without_adoption_daemons_are_found_by_their_mark(make, project, monkeypatch):
    """This is the way of macOS."""
    monkeypatch.setattr(process_supervisor, "_method", "mark")
    monkeypatch.setattr(process_supervisor, "_supervisors", [])
    runtime = boot(make(with_flag("daemon")))
    assert runtime.running()
    runtime.kill()
    assert not processes_naming(project.parent)
    boot(runtime)
    ask(runtime, "os._exit(1)")
    assert eventually(runtime.death) == "exited with status 0"


def test_a_program_installed_beside_the_harness_is_found(make, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    runtime = start(make('[server]\ncommand = ["behave", "--version"]\nready = "up"'))
    assert eventually(runtime.read_log)[0][1].startswith("behave 1.")


def test_a_port_stays_the_same_over_a_restart(make):
    runtime = boot(make(SAMPLE_SERVER))
    address = runtime.address()
    with socket.create_connection(address):
        runtime.kill()
    assert boot(runtime).address() == address


def test_a_server_without_reuseaddr_restarts_on_a_port_that_it_can_bind(make):
    runtime = boot(make(with_flag("no-reuse")))
    with socket.create_connection(runtime.address()) as connection:
        connection.sendall(b"1\n")
        connection.recv(9)
        runtime.kill()
    assert ask(boot(runtime), "port") == runtime.values["port"]


def test_a_reserved_port_is_given_to_nobody_else_until_it_is_released(monkeypatch):
    first = ports.ReservedPort()
    monkeypatch.setattr(ports, "_PORTS", range(first.number, first.number + 1))
    with pytest.raises(CouldNotTell, match="No port"):
        ports.ReservedPort()
    first.release()
    second = ports.ReservedPort()
    second.release()
    assert second.number == first.number


def test_a_ready_line_needs_no_line_end_and_may_be_coloured(make):
    runtime = start(make(shell_server(r'printf "\033[32mListening\033[0m on"; sleep 600')))
    assert await_ready(runtime) == []


def test_one_process_cannot_be_ready_for_another(make):
    runtime = make("""
        [server.processes.a]
        command = ["sh", "-c", "echo up; sleep 600"]
        ready = "up"
        [server.processes.b]
        command = ["sleep", "600"]
        ready = "up"
    """)
    assert eventually(start(runtime).read_log) == [("a", "up")]
    assert not runtime.ready()


def test_a_command_that_never_ends_is_stopped(make, project):
    runtime = make(SAMPLE_SERVER + "prepare_seconds = 0.1")
    with pytest.raises(CouldNotTell, match=r"did not end within 0.1 s \(server.prepare_seconds\)"):
        runtime.run(["sh", "-c", "sleep 600; true", str(project)], {}, stdin="")
    assert not processes_naming(project.parent)


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ('command = ["{dir}/bin/game"]\nready = "up"', "bin/game: there is no such file"),
        ('command = ["{dir}/sample.py"]\nready = "up"', "not executable"),
        ('command = ["true"]\nready = "up"\ndirectory = "lib"', "lib does not exist"),
        ('command = ["true", "{prot}"]\nready = "up"', 'Did you mean "port"'),
        ('command = ["true"]', "needs server.ready"),
        ('ready = "up"', "has no server.command"),
        ('stop = ["portal"]', "server.stop names"),
        ('copy = { "../up" = "x" }', "outside the scratch folder"),
        ('env = { "A B" = "x" }', 'server.env has the name "A B"'),
    ],
)
def test_a_bad_server_section_is_explained(make, server, message):
    with pytest.raises(CouldNotTell, match=message):
        start(make(f"[server]\n{server}\n"))


def test_a_killed_supervisor_is_noticed_and_its_server_is_still_killed(make, project):
    runtime = boot(make(SAMPLE_SERVER))
    os.kill(int(ask(runtime, "os.getppid()")), signal.SIGKILL)
    assert eventually(runtime.death).startswith("lost the helper process")
    runtime.close()
    assert not processes_naming(project.parent)
    assert ask(boot(make(SAMPLE_SERVER)), "1") == "1"


def test_only_scratch_folders_are_removed(tmp_path):
    with pytest.raises(CouldNotTell, match="not a scratch folder"):
        remove_scratch_folder(tmp_path)
    folder = scratch_folder()
    (tmp_path / "precious").touch()
    (folder / "link").symlink_to(tmp_path)
    (folder / "closed" / "inner").mkdir(parents=True)
    (folder / "closed").chmod(0)
    remove_scratch_folder(folder)
    assert not folder.exists()
    assert (tmp_path / "precious").exists()


@pytest.mark.parametrize(
    ("flag", "ending"),
    [("plain", "kill -USR1 $$"), ("plain", "exit 3"), ("plain", "kill $$"), ("daemon", "kill -USR1 $$")],
)
def test_the_end_of_an_orphaned_helper_is_no_death(make, flag, ending):
    runtime = boot(make(with_flag(flag)))
    helper = ["setsid", "-f", "sh", "-c", f"echo $$; sleep 0.1; {ending}"]
    pid = ask(runtime, f"int(__import__('subprocess').check_output({helper}))")
    eventually(lambda: not Path("/proc", pid).exists())
    assert runtime.running()
    assert runtime.death() is None


def test_the_hosts_time_zone_and_locale_reach_the_server_only_through_the_profile(make, monkeypatch):
    for name, text in {"TZ": "JST-9", "LANG": "de_DE.UTF-8", "LC_TIME": "fr_FR", "LANGUAGE": "fr"}.items():
        monkeypatch.setenv(name, text)
    question = "__import__('time').timezone, *map(os.getenv, ['LANG', 'LC_TIME', 'LANGUAGE'])"
    assert ask(boot(make(SAMPLE_SERVER)), f"[{question}]") == "[0, 'C.UTF-8', None, None]"
    chosen = SAMPLE_SERVER + 'env = { TZ = "{env.TZ}", LANG = "POSIX" }'
    assert ask(boot(make(chosen)), f"[{question}]") == "[-32400, 'POSIX', None, None]"
