"""Puts the harness's reading in place of behave's."""

from pathlib import Path
from typing import Any

import behave.parser

from harness.textfiles import read_text


def install() -> None:
    behave.parser.parse_file = _parse_file


def _parse_file(filename: str, language: str | None = None) -> Any:
    return behave.parser.parse_feature(read_text(Path(filename)), language, filename)
