"""Text to look for: as typed, or a regular expression."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from harness.engine.evidence import aliases, layout
from harness.errors import CouldNotTell


@dataclass(frozen=True)
class Sought:
    what: str | re.Pattern[str]
    columns: int
    aliases: Mapping[str, str] = field(compare=False)

    def __post_init__(self) -> None:
        if self.what == "" or (not isinstance(self.what, str) and self.what.search("")):
            raise CouldNotTell(f"{self} is found in any text at all, so it checks nothing.")

    def is_in(self, text: str, start: int = 0) -> bool:
        """With `start`, the search begins at the line that holds that place."""
        return any(
            self._is_in(view, first)
            or ("\n" in view and self._is_in(layout.unwrapped(view, self.columns), first))
            for view, first in self._views(text, start)
        )

    def may_be_in(self, text: str, start: int = 0) -> bool:
        """Whether it would be found if some lines, which look separate, were one."""
        return any(
            self._is_in(joined, first)
            for view, first in self._views(text, start)
            for joined in layout.perhaps_unwrapped(view, self.columns)
        )

    def matches(self, text: str) -> list[re.Match[str]]:
        """Wrapped lines are joined if that finds more."""
        view = aliases.to_scenario(text, self.aliases)[0]
        return max((self._matches(each) for each in (view, layout.unwrapped(view, self.columns))), key=len)

    def most_matches(self, text: str) -> int:
        """How many there would be if some lines, which look separate, were one."""
        views = aliases.to_scenario(text, self.aliases)
        joined = [each for view in views for each in layout.perhaps_unwrapped(view, self.columns)]
        return max(len(self.matches(text)), *(len(self._matches(each)) for each in joined))

    def _matches(self, text: str) -> list[re.Match[str]]:
        return [*re.finditer(re.escape(self.what) if isinstance(self.what, str) else self.what, text)]

    def _views(self, text: str, start: int) -> Iterator[tuple[str, int]]:
        line_end = text.rfind("\n", 0, start)  # It stays, so that "^" cannot take it for the text's start.
        for view in aliases.to_scenario(text[max(0, line_end) :], self.aliases):
            yield view, int(line_end >= 0)

    def _is_in(self, text: str, start: int) -> bool:
        return self.what in text if isinstance(self.what, str) else bool(self.what.search(text, start))

    def around(self, text: str) -> str:
        """The part of `text` that ends a little after the first match."""
        match = re.search(re.escape(self.what) if isinstance(self.what, str) else self.what, text)
        return text[: match.end() + 100] if match else text

    def __str__(self) -> str:
        return f'"{self.what}"' if isinstance(self.what, str) else f'the pattern "{self.what.pattern}"'
