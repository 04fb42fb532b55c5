"""The lines of the game's code that have run on any trip, where coverage is on."""

from dataclasses import dataclass, field

from harness.coverage import Coverage

LINE = "<line> "  # begins the sight of a state that only ran new code


def has_run(sight: str, coverage: Coverage) -> bool:
    path, _, line = sight.removeprefix(LINE).rpartition(":")
    return path in coverage.files and bool(coverage.files[path].ran >> int(line) & 1)


@dataclass
class Lines:
    ran: dict[str, int] = field(default_factory=dict)  # by file, as `Source.ran`

    @property
    def count(self) -> int:
        return sum(bits.bit_count() for bits in self.ran.values())

    def has_news(self, coverage: Coverage) -> bool:
        return bool(self._news(coverage))

    def note(self, coverage: Coverage) -> str | None:
        """A sight that stands for all its new lines, if it has any."""
        news = self._news(coverage)
        self.merge(Lines(news))
        return min((f"{LINE}{path}:{bits.bit_length() - 1}" for path, bits in news.items()), default=None)

    def merge(self, other: "Lines") -> None:
        for path, bits in other.ran.items():
            self.ran[path] = self.ran.get(path, 0) | bits

    def _news(self, coverage: Coverage) -> dict[str, int]:
        unseen = {path: source.ran & ~self.ran.get(path, 0) for path, source in coverage.files.items()}
        return {path: bits for path, bits in unseen.items() if bits}
