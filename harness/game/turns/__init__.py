from harness.game.turns.keeper import Sample, TurnKeeper
from harness.game.turns.marked import MarkedTurns
from harness.game.turns.timed import TimedTurns

__all__ = ["MarkedTurns", "Sample", "TimedTurns", "TurnKeeper"]
