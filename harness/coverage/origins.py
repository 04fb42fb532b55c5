"""Leads from a path that the server knows back to the game's own source."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_HARNESS = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Origins:
    project: Path
    workdir: Path
    copied: Mapping[Path, Path]  # the sources in server.copy, by their places in `workdir`

    def source_of(self, seen: Path) -> Path | None:
        """None for a file that only the scratch folder has, and for the harness's own."""
        path = self.built(seen).resolve()
        if path.is_relative_to(self.workdir):
            places = [place for place in self.copied if path.is_relative_to(place)]
            sources = [self.copied[place] / path.relative_to(place) for place in reversed(places)]
            return next(filter(None, (self.source_of(each) for each in sources if each.is_file())), None)
        return path if path.is_file() and not path.is_relative_to(_HARNESS) else None

    def built(self, seen: Path) -> Path:
        """server.prepare builds in a folder that is gone, and what it made is now in the scratch folder."""
        if seen.exists():
            return seen
        moved = (self.workdir.joinpath(*seen.parts[start:]) for start in range(1, len(seen.parts)))
        return next((path for path in moved if path.exists()), seen)

    def name_of(self, source: Path) -> str:
        """The same on machines that keep the project in different places."""
        return str(source.relative_to(self.project) if source.is_relative_to(self.project) else source)


def text_digest(source: Path) -> str:
    # Checkouts of one commit can differ in their line ends.
    return hashlib.sha256(source.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
