"""The behave hooks. A project's environment.py imports them."""

from harness.suite.hooks import after_all, after_scenario, before_all, before_scenario

__all__ = ["after_all", "after_scenario", "before_all", "before_scenario"]
