"""Which lines of the game's own source a server ran. docs/coverage.md explains how that is measured."""

from harness.coverage.lines import Coverage

__all__ = ["Coverage"]
