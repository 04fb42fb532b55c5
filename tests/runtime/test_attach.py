import pytest

from harness.errors import CouldNotTell
from tests.runtime.helpers import SAMPLE_SERVER, ask, boot


def test_an_attached_server_is_reached_and_never_stopped(make, monkeypatch):
    live = boot(make(SAMPLE_SERVER))
    monkeypatch.setenv("MUD_HARNESS_PORT", live.values["port"])
    attached = boot(make(SAMPLE_SERVER, "attach"))
    pid = ask(attached, "os.getpid()")
    attached.terminate()
    attached.kill()
    attached.close()
    assert ask(live, "os.getpid()") == pid


def test_the_profile_may_name_variables_of_its_own(make, monkeypatch):
    monkeypatch.setenv("MUD_HOST", "localhost")
    assert make('[attach]\nhost = "{env.MUD_HOST}"\nport = 4000', "attach").address() == ("localhost", 4000)


def test_its_log_is_followed_from_the_end_and_left_whole(make, project):
    log = project / "live.log"
    log.write_text("old\n")
    attached = boot(make('[attach]\nport = 4000\n[log]\nfiles = ["{project}/*.log"]', "attach"))
    with log.open("a") as file:
        file.write("new\n")
    assert attached.read_log() == [(str(log), "new")]
    assert log.read_text() == "old\nnew\n"


@pytest.mark.parametrize(("port", "message"), [("", "Set MUD_HARNESS_PORT"), ("telnet", 'not "telnet"')])
def test_a_missing_or_bad_port_is_explained(make, monkeypatch, port, message):
    monkeypatch.setenv("MUD_HARNESS_PORT", port)
    with pytest.raises(CouldNotTell, match=message):
        make("", "attach")
