"""Tries each part of a profile against the real server, in the order in which a scenario needs them."""

from harness.tools.doctor.examination import examine
from harness.tools.doctor.finding import Finding

__all__ = ["Finding", "examine"]
