"""Says where a server died, hung or was found at fault."""

from harness.engine.crashes.reporter import Reporter

__all__ = ["Reporter"]
