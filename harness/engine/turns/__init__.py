from harness.engine.turns.keeper import Sample, TurnKeeper
from harness.engine.turns.marked import MarkedTurns
from harness.engine.turns.timed import TimedTurns

__all__ = ["MarkedTurns", "Sample", "TimedTurns", "TurnKeeper"]
