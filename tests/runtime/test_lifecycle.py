"""What the process and container runtimes do alike."""

import pytest

from harness.errors import CouldNotTell
from tests.runtime.helpers import (
    SAMPLE_COMMAND,
    SAMPLE_SERVER,
    ask,
    await_ready,
    boot,
    eventually,
    processes_naming,
    shell_server,
    start,
)

TWO_PROCESSES = f"""
[server]
ports = ["inner"]
stop = ["portal"]
[server.processes.portal]
command = {SAMPLE_COMMAND}
ready = "Listening on"
[server.processes.game]
command = ["{{python}}", "{{dir}}/sample.py", "{{host}}", "{{port.inner}}"]
ready = "Listening on"
env = {{ ROLE = "game on {{port.inner}}" }}
"""
SEGFAULT = "os.kill(os.getpid(), signal.SIGSEGV)"
SAMPLE = '"$0" "$1/sample.py" {host}'
WRAPPED = """
[server]
command = ["sh", "-c", '''%s''', "{python}", "{dir}"]
ready = "Listening on"
ports = ["other"]
"""


def test_a_server_starts_answers_logs_stops_and_starts_again(make, kind):
    runtime = boot(make(SAMPLE_SERVER, kind))
    assert runtime.address()[0] == "127.0.0.1"
    assert ask(runtime, "os.getcwd()") == runtime.values["workdir"]
    ask(runtime, "print('one\\r\\ntwo', end='')")
    assert runtime.read_log() == [("server", "one")]
    assert runtime.running()

    runtime.terminate()
    eventually(lambda: not runtime.running())
    runtime.kill()
    assert runtime.read_log() == [("server", "twostopping")]

    runtime.start({}, env={}, sidecar=[])
    assert not runtime.ready()
    await_ready(runtime)
    assert ask(runtime, "6 * 7") == "42"


def test_a_dead_server_gives_its_status_and_its_unfinished_last_line(make, kind):
    runtime = start(make(shell_server('printf "no such table" >&2; exit 3'), kind))
    assert eventually(runtime.death) == "exited with status 3"
    assert runtime.read_log() == [("server", "no such table")]
    assert not runtime.ready()


def test_a_server_that_just_ends_is_dead_too(make, kind):
    runtime = start(make(shell_server("true"), kind))
    assert eventually(runtime.death) == "exited with status 0"


def test_each_process_has_its_env_and_only_those_in_stop_get_sigterm(make, kind):
    runtime = boot(make(TWO_PROCESSES, kind))
    assert ask(runtime, "os.environ['ROLE']", "inner") == f"game on {runtime.values['port.inner']}"
    assert ask(runtime, "os.getenv('ROLE')") == "None"
    runtime.terminate()
    assert eventually(runtime.read_log) == [("portal", "stopping")]
    assert ask(runtime, "'alive'", "inner") == "alive"
    assert runtime.running()


def test_a_crash_names_the_signal_and_the_process(make, kind):
    runtime = boot(make(TWO_PROCESSES, kind))
    ask(runtime, SEGFAULT, "inner")
    assert eventually(runtime.death) == 'was killed by SIGSEGV (its process "game")'


def test_sigterm_reaches_a_server_behind_a_wrapper_and_spares_the_sidecar(make, kind, project):
    sidecar = ["sh", "-c", "sleep 600; true", str(project.parent / "sidecar")]
    runtime = boot(make(WRAPPED % f"{SAMPLE} {{port}}; echo after", kind), sidecar=sidecar)
    runtime.terminate()
    eventually(lambda: not runtime.running())
    assert ("server", "stopping") in runtime.read_log()
    assert processes_naming(sidecar[-1])
    runtime.kill()
    assert not processes_naming(project.parent)


def test_the_crash_of_one_daemon_of_two_is_a_death(make, kind):
    script = f"{SAMPLE} {{port}} daemon; {SAMPLE} {{port.other}} daemon; sleep 0.1"
    runtime = start(make(WRAPPED % script, kind))
    lines = await_ready(runtime)
    eventually(lambda: lines.extend(runtime.read_log()) or len(lines) == 2)
    ask(runtime, "__import__('time').sleep(0.6)")  # In a container, daemons are found by polling.
    assert runtime.death() is None
    ask(runtime, SEGFAULT, "other")
    expected = {
        "process": 'was killed by SIGSEGV (its daemon "python',
        "container": 'lost its daemon "python',
    }
    assert eventually(runtime.death).startswith(expected[kind])
    runtime.terminate()
    eventually(lambda: not runtime.running())
    assert ("server", "stopping") in runtime.read_log()


def test_a_missing_program_is_named(make, kind):
    runtime = make('[server]\ncommand = ["no-such-game"]\nready = "up"', kind)
    with pytest.raises(CouldNotTell, match=r'Cannot run "no-such-game": .* no such program'):
        start(runtime)


def test_a_one_off_command_gets_input_env_and_folder_and_its_failure_is_shown(make, kind):
    runtime = make(SAMPLE_SERVER + 'env = { WHO = "{password}" }', kind)
    values = {"password": "it's $HOME `x`\n{port}"}
    runtime.run(["sh", "-c", 'cat > got; printf %s "$WHO" >> got'], values, stdin="Zoë ")
    assert (runtime.workdir / "got").read_text() == "Zoë " + values["password"]
    with pytest.raises(CouldNotTell) as error:
        runtime.run(["sh", "-c", "echo bad row; exit 4"], values, stdin="")
    assert str(error.value) == (
        "The command sh -c 'echo bad row; exit 4' exited with status 4. Its last lines:\n  bad row"
    )


def test_output_that_c_would_hold_back_is_seen(make, kind):
    # cut buffers its output when that is not a terminal.
    runtime = start(make(shell_server("(echo Listening on; sleep 600) | cut -c1-"), kind))
    assert await_ready(runtime) == [("server", "Listening on")]


def test_the_clocks_preload_goes_before_the_profiles(make, kind):
    runtime = make(SAMPLE_SERVER + 'env = { LD_PRELOAD = "libm.so.6" }', kind)
    boot(runtime, env={"LD_PRELOAD": "libdl.so.2"}, sidecar=["sleep", "600"])
    assert ask(runtime, "os.environ['LD_PRELOAD']") == "libdl.so.2:libm.so.6"


def test_our_sanitizer_option_goes_before_the_profiles(make, kind):
    runtime = boot(make(SAMPLE_SERVER + 'env = { ASAN_OPTIONS = "detect_leaks=0" }', kind))
    assert ask(runtime, "os.environ['ASAN_OPTIONS']") == "verify_asan_link_order=0:detect_leaks=0"
