"""The plain files beside a timeline: what the players saw, and what the server logged."""

from harness.report.excerpts import text_lines
from harness.report.words import one_line, printable
from harness.timeline import SECOND, Timeline, Turn


def transcript(timeline: Timeline) -> str:
    lines = []
    for visit in timeline.visits:
        for turn in visit.turns:
            if turn.ended_at is None and not turn.text and not turn.commands:
                continue
            lines.append(f"--- {one_line(visit.player)}, turn {turn.number}, {_ending(turn)}")
            lines += [f"--> {one_line(command)}" for command in turn.commands]
            lines += [line for line in text_lines(turn) if line.strip()]
    return printable("".join(f"{line}\n" for line in lines))


def server_log(timeline: Timeline) -> str:
    return printable(
        "".join(f"{line.at / SECOND:10.3f}  {line.source}  {line.text}\n" for line in timeline.log)
    )


def _ending(turn: Turn) -> str:
    return "in progress" if turn.ended_at is None else f"ended at {turn.ended_at / SECOND:.3f} s"
