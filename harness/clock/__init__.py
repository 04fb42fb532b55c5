"""Game time: stepped by the harness, or simply real."""

from harness.clock.binaries import library_folder, stepping_problem
from harness.clock.launch import Launch, date_for_commands
from harness.clock.protocols import Clock, Wire
from harness.clock.real import RealClock
from harness.clock.sidecar import Refusal
from harness.clock.stepped import SteppedClock

__all__ = [
    "Clock",
    "Launch",
    "RealClock",
    "Refusal",
    "SteppedClock",
    "Wire",
    "date_for_commands",
    "library_folder",
    "stepping_problem",
]
