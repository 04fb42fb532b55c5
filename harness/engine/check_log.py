"""Notes in the timeline what each step checked and found."""

from harness.engine.wanted import Wanted
from harness.errors import CouldNotTell, Failed
from harness.timeline import Observation, Timeline
from harness.values import Value

RECORD_HINT = "Run `mud-harness record` on this file to fill it in."


class CheckLog:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.recording = False  # note exact values that differ, and go on

    def count(self) -> None:
        if self._timeline.steps:
            self._timeline.steps[-1].assertions += 1

    def note_seeding(self) -> None:
        if self._timeline.steps:
            self._timeline.steps[-1].seeds = True

    def observe(self, wanted: Wanted, observation: Observation) -> None:
        self.count()
        if self._timeline.steps and _recordable(wanted):
            self._timeline.steps[-1].observations.append(observation)

    def excuses(self, wanted: Wanted) -> bool:
        return self.recording and _recordable(wanted)

    def compare(self, subject: str, wanted: Wanted | Value, actual: Value, context: str = "") -> None:
        """Check a value that is not one of a player's vitals."""
        wanted = Wanted.of(wanted)
        passed = wanted.accepts(actual)
        self.observe(wanted, Observation(str(actual), passed))
        if passed or self.excuses(wanted):
            return
        if wanted.unrecorded:
            raise CouldNotTell(f'{subject} is {actual}, and the expected value is still "?". {RECORD_HINT}')
        raise Failed(f"{subject} is {actual}, expected {wanted.text}.{context}")


def _recordable(wanted: Wanted) -> bool:
    return wanted.unrecorded or wanted.exact is not None
