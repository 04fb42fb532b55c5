from harness.engine.evidence.turns.marked import MarkedTurns
from harness.engine.evidence.turns.timed import TimedTurns

__all__ = ["MarkedTurns", "TimedTurns"]
