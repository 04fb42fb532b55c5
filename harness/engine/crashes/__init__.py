"""Says where a server died, hung or was found at fault."""

from harness.engine.crashes.reporter import Reporter
from harness.engine.crashes.stacks import Stacks

__all__ = ["Reporter", "Stacks"]
