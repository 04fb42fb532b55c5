"""The behave hooks. A project's environment.py imports them."""

from harness.gherkin.hooks import after_all, after_scenario, before_all, before_scenario
from harness.gherkin.runner import Runner
from harness.running import interrupts
from harness.running.run import BehaveRun

__all__ = ["after_all", "after_scenario", "before_all", "before_scenario"]

interrupts.hide_tracebacks()
Runner.new_listener = BehaveRun
