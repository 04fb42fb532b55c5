"""The section on `mud-harness explore`. docs/exploring.md describes its keys."""

from dataclasses import dataclass

from harness.profile.building import Invalid


@dataclass(frozen=True)
class Explore:
    words: tuple[str, ...] = ()  # words or whole commands that the game never prints
    forbid: tuple[str, ...] = ()  # words or phrases that no command may hold, even abbreviated

    def __post_init__(self) -> None:
        for key in ("words", "forbid"):
            for index, entry in enumerate(getattr(self, key)):
                if not entry.strip() or not entry.isprintable():
                    raise Invalid("must be a word, or several on one line.", key, index)
