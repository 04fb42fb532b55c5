"""The plain files beside a timeline: what the players saw, and what the server logged."""

from collections.abc import Iterator

from harness.report.excerpts import is_full_screen, text_lines
from harness.report.words import one_line, printable
from harness.timeline import SECOND, Timeline, Turn


def transcript(timeline: Timeline) -> str:
    lines = []
    for visit in timeline.visits:
        for turn in visit.turns:
            if turn.ended_at is None and not turn.text and not turn.commands:
                continue
            lines.append(f"--- {one_line(visit.player)}, turn {turn.number}, {_ending(turn)}")
            lines += [line for line in _exchange(turn) if line.strip()]
    return printable("".join(f"{line}\n" for line in lines))


def server_log(timeline: Timeline) -> str:
    return printable(
        "".join(f"{line.at / SECOND:10.3f}  {line.source}  {line.text}\n" for line in timeline.log)
    )


def _exchange(turn: Turn) -> Iterator[str]:
    """Each command stands where it was sent, or first where that is not known."""
    commands = [f"--> {one_line(command)}" for command in turn.commands]
    if len(turn.sent_after) != len(commands) or is_full_screen(turn.raw):
        yield from [*commands, *text_lines(turn)]
        return
    start = 0
    for command, end in zip(commands, turn.sent_after, strict=True):
        yield from [*turn.text[start:end].split("\n"), command]
        start = end
    yield from turn.text[start:].split("\n")


def _ending(turn: Turn) -> str:
    return "in progress" if turn.ended_at is None else f"ended at {turn.ended_at / SECOND:.3f} s"
