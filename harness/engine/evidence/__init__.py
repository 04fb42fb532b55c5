"""The rules of evidence, with no I/O. Events go in, and out comes what a check may see, and when.

docs/turns.md states the rules, and docs/developing.md says which file holds which.
"""

from harness.engine.evidence.players import Evidence
from harness.engine.evidence.record import Record
from harness.engine.evidence.sought import Sought
from harness.engine.evidence.timings import Timings, nanoseconds

__all__ = ["Evidence", "Record", "Sought", "Timings", "nanoseconds"]
