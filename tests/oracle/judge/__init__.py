"""Decides from the game's truth which verdicts each step may have. It shares no code with the harness.

A step may look at the game at any moment of a window. The window opens when the commands that the step must
wait for have run, and closes soon after a careful observer could know that. If the truth differs inside the
window, both verdicts are right. A step that acts before its window, or ends after it, is mistimed.
"""

from tests.oracle.judge.rulings import RULES, WRONG
from tests.oracle.judge.spans import Judge

__all__ = ["RULES", "WRONG", "Judge"]
