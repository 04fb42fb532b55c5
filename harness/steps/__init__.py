"""Importing this package gives behave the harness's phrases. docs/steps.md lists them."""

from harness.steps import creatures, database, guard, log, menus, playing, seeding, server, text, vitals  # noqa: F401
from harness.steps.phrases import Context, step

__all__ = ["Context", "step"]
