from harness.report.timeline_json import load
from harness.report.transcript import transcript
from harness.timeline import Timeline, Turn, Visit
from tests.report.test_timeline_json import SAMPLE


def lines_of(turn):
    return transcript(Timeline(visits=[Visit("Ann", [turn])])).splitlines()[1:]


def test_a_masked_password_does_not_move_the_commands_after_it():
    def mask(text):
        return text.replace("a long secret", "*")

    turn = Turn(0, text="You said a long secret.\n> ")
    turn.add_command("look", mask)
    turn.text = mask(f"{turn.text}A cave.\n> ")
    assert lines_of(turn) == ["You said *.", "> ", "--> look", "A cave.", "> "]


def test_a_timeline_without_the_places_has_its_commands_first():
    turn = load(SAMPLE).visits[0].turns[0]
    turn.commands = ["Ann", "1"]
    assert lines_of(turn)[:2] == ["--> Ann", "--> 1"]
