"""Importing this package gives behave the harness's phrases. docs/steps.md lists them."""

from harness.gherkin import patches
from harness.steps import creatures, database, log, menus, playing, seeding, server, text, vitals  # noqa: F401
from harness.steps.phrases import Context, step

__all__ = ["Context", "step"]

patches.install()
