"""The behave hooks. A project's environment.py imports them."""

from harness.suite import interrupts
from harness.suite.hooks import after_all, after_scenario, before_all, before_scenario
from harness.suite.reading import takeover

__all__ = ["after_all", "after_scenario", "before_all", "before_scenario"]

interrupts.hide_tracebacks()
takeover.install()
