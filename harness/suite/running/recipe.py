"""What another process needs to load the same suite."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from harness.suite.running.jobs import Job
from harness.suite.suite import Suite


@dataclass(frozen=True)
class Recipe:
    folder: Path  # the working folder, where behave.ini is
    files: tuple[str, ...]  # relative to it
    tags: tuple[str, ...]
    settings: dict[str, str]

    @classmethod
    def of(cls, suite: Suite, jobs: Iterable[Job]) -> Self:
        in_project = dict.fromkeys(job.location.rpartition(":")[0] for job in jobs)
        # behave finds the project from the first path, so that one must be the same as the suite's.
        first = suite.cases[0].location.rpartition(":")[0]
        files = tuple(os.path.relpath(suite.project / file) for file in {first: None, **in_project})
        tags = suite._runner.config.tags or ()
        return cls(Path.cwd(), files, (tags,) if isinstance(tags, str) else tuple(tags), suite.settings)

    def load(self) -> Suite:
        return Suite(self.files, tags=self.tags, settings=self.settings)
