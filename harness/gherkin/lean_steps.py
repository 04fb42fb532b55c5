"""Parsed steps in a third of the memory. They are most of what a big suite holds."""

import sys
from functools import cached_property
from typing import Any

from behave.capture import CaptureSinkAsCollector, ManyCaptured
from behave.model import Step
from behave.model_type import FileLocation, Status


class LeanStep(Step):  # type: ignore[misc]  # behave has no type annotations
    """Shares its texts with other steps, and gets what only a run needs when it runs."""

    text = table = exception = exc_traceback = error_message = None
    status = Status.untested
    hook_failed = False
    duration = 0

    def __init__(self, file: str, line: int, keyword: str, kind: str, text: str) -> None:
        self.location = FileLocation(sys.intern(file), line)
        self.keyword = sys.intern(keyword)
        self.name = sys.intern(text)
        self.step_type = kind

    @cached_property
    def _captured(self) -> Any:
        return ManyCaptured()

    @cached_property
    def _capture_sink(self) -> Any:
        return CaptureSinkAsCollector(self._captured, self.STORE_CAPTURED_ON_SUCCESS)
