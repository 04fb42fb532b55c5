import pytest

from harness import limits
from harness.errors import CouldNotTell
from harness.runtime.logs import Logs
from tests.runtime.helpers import SAMPLE_SERVER, ask, await_ready, boot, eventually, shell_server, start


@pytest.fixture
def logs(tmp_path):
    logs = Logs(tmp_path, ["Logs/*/*.log*", "top.log"])
    logs.skip_the_past()
    yield logs
    logs.close()


def append(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)


def test_files_and_folders_that_appear_later_are_followed(logs, tmp_path):
    for day in "123":
        assert logs.read() == []
        append(tmp_path / "Logs" / day / "a.log", b"first\n")
        assert logs.read() == [(f"Logs/{day}/a.log", "first")]
        append(tmp_path / "Logs" / day / "b.log", b"second\n")
        assert logs.read() == [(f"Logs/{day}/b.log", "second")]


def test_a_rotated_file_is_read_once(logs, tmp_path):
    log = tmp_path / "Logs/1/a.log"
    append(log, b"one\n")
    logs.read()
    append(log, b"two\n")
    log.rename(log.with_suffix(".log.1"))
    append(log, b"three\n")
    assert [text for _, text in logs.read()] == ["two", "three"]


def test_a_truncated_file_is_read_from_its_start(logs, tmp_path):
    append(tmp_path / "top.log", b"a long line\n")
    logs.read()
    (tmp_path / "top.log").write_text("new\n")
    assert logs.read() == [("top.log", "new")]


def test_a_character_in_pieces_is_whole(logs, tmp_path):
    append(tmp_path / "top.log", b"Zo\xc3")
    assert logs.read() == []
    append(tmp_path / "top.log", b"\xab \xff\r\n\n")
    assert logs.read() == [("top.log", "Zoë \ufffd"), ("top.log", "")]


def test_a_flood_is_refused_without_being_read(logs, tmp_path):
    with (tmp_path / "top.log").open("wb") as file:
        file.truncate(limits.LOG_PER_TURN + 1)
    with pytest.raises(CouldNotTell, match=r"more than 32 MiB of log \(top.log\)"):
        logs.read()
    assert logs.read() == []


def test_a_servers_log_file_is_read_as_soon_as_it_is_written(make, kind):
    runtime = boot(make(SAMPLE_SERVER + '[log]\nfiles = ["{workdir}/*.log"]', kind))
    ask(runtime, "open('late.log', 'w').write('ERROR\\n')")
    assert runtime.read_log() == [("late.log", "ERROR")]


def test_an_old_ready_line_in_a_copied_log_does_not_count(make, project):
    (project / "old.log").write_text("Listening on\n")
    more = 'copy = { "game.log" = "old.log" }\n[log]\nfiles = ["game.log"]'
    runtime = start(make(shell_server("echo booting >> game.log; sleep 600", more)))
    assert eventually(runtime.read_log) == [("game.log", "booting")]
    assert not runtime.ready()
    assert (project / "old.log").read_text() == "Listening on\n"


def test_a_log_that_each_start_writes_afresh_is_ready_each_time(make):
    runtime = make(shell_server("echo Listening on > game.log; sleep 600", '[log]\nfiles = ["game.log"]'))
    for _ in range(2):
        assert await_ready(start(runtime)) == [("game.log", "Listening on")]
        runtime.kill()
