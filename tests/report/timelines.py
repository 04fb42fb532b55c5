"""Small timelines for the report tests."""

from harness.report.runs import RunFolder
from harness.report.text import mismatch
from harness.timeline import SECOND, Change, Check, LogLine, Observation, Step, Timeline, Turn, Visit

BALM_CAUSES = {
    0: [("balm", 10), ("balm", 5)],
    1: [("balm", 2)],
    2: [("balm", 1), ("third round", 1)],
    3: [("balm catch-up", 2)],
}
AWKWARD = (
    "<b>x</b> </script><!-- ]]> &amp; O'Brien\"; -- {port} \x00\x07\x1b[2J\x9b \udcff \ud800 \uffff Zoë 🐉"
)


def visit_of(values, causes=None, player="Ann"):
    """A visit whose HP reads `values`, with None for a turn that had no reading."""
    visit = Visit(player)
    for number, hp in enumerate(values):
        turn = Turn(number, ended_at=number * 5 * SECOND)
        if hp is not None:
            turn.vitals = {"hp": hp, "max_hp": 30}
            turn.text = f"\nHP: {hp}/30> "
            turn.raw = f"\r\n\x1b[32mHP: {hp}/30\x1b[0m> "
        turn.changes = [Change("hp", *cause) for cause in (causes or {}).get(number, [])]
        visit.turns.append(turn)
    return visit


def expect(visit, turn, expected):
    actual = visit.turns[turn].vitals["hp"]
    visit.checks.append(Check(turn, "hp", str(expected), expected, actual, actual == expected))
    return visit.checks[-1]


def balm(name="Balm limited by duration", location="features/balm.feature:5", *, fails=True):
    visit = visit_of([16, 18, 20, 22], BALM_CAUSES)
    timeline = Timeline("Balm", name, location, ["healing"], {"seed": "1"}, explained=["hp"], visits=[visit])
    timeline.real_seconds = 0.05
    timeline.rerun = f"behave {location} -D seed=1"
    timeline.log.append(LogLine(0, "output", "Listening"))
    timeline.steps.append(Step("Given", 'I have a balm of "20" for "3" turns', 6, "passed", seeds=True))
    for turn in visit.turns:
        turn.log = [LogLine(turn.ended_at, "output", f"heal {c.cause} {c.amount}") for c in turn.changes]
        timeline.log += turn.log
    for turn, hp in enumerate([18, 20, 20 if fails else 22], 1):
        status = "passed" if expect(visit, turn, hp).passed else "failed"
        timeline.steps.append(
            Step("Then", f'after "1" turns I have a current HP of "{hp}"', 6 + turn, status, 1)
        )
    if fails:
        timeline.verdict = "failed"
        timeline.message = mismatch(visit, visit.checks, ["hp"])
    return timeline


def awkward():
    """A failed scenario with markup, control characters and stray bytes wherever text can be."""
    text = AWKWARD
    line = LogLine(0, text, text)
    turn = Turn(0, 0, {"hp": 1, text: text}, text, text, [text], [line], [Change("hp", text, 1)])
    visit = Visit(text, [turn], [Check(0, text, text, text, text, False)])
    timeline = Timeline(
        text, text, f"{text}:1", [text], {text: text}, "failed", text, rerun=text, explained=["hp"]
    )
    timeline.steps, timeline.visits, timeline.log = [Step("Then", text, 2, "failed")], [visit], [line]
    return timeline


def not_passed(name, verdict, message, *, known_bug=False):
    return Timeline(
        "Start", name, "features/start.feature:3", verdict=verdict, message=message, known_bug=known_bug
    )


def finished_run(project, timelines):
    run = RunFolder.create(project)
    for timeline in timelines:
        run.add(timeline)
    run.finish()
    return run.path


def with_every_field():
    timeline = balm()
    timeline.screen = (100, 40)
    timeline.steps[-1].observations = [Observation("22", False, row=2, column="HP", visit=0, turn=3)]
    unfinished = Turn(
        0,
        vitals={"stance": "calm"},
        commands=["look"],
        sent_after=[0],
        log=[LogLine(1, "game.log", "only here")],
    )
    timeline.visits.append(Visit("Zoë", [unfinished]))
    return timeline
