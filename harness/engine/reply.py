"""What a player has received since their last command."""

from dataclasses import dataclass, field


class EchoFilter:
    """Drops the server's echo of a command, so that `I see` cannot pass on the player's own words."""

    def __init__(self, command: str = "") -> None:
        self._echo = f"{command.strip()}\n" if command.strip() else ""
        self._held = ""

    def feed(self, text: str) -> str:
        if not self._echo:
            return text
        self._held += text
        heard = self._held.lstrip()
        if heard.startswith(self._echo):
            self._held = "\n" + heard[len(self._echo) :]
        elif self._echo.startswith(heard):
            return ""
        return self.release()

    def release(self) -> str:
        held, self._held, self._echo = self._held, "", ""
        return held


@dataclass
class Reply:
    command: str | None = None  # None before the first command
    sent_at: int = 0
    last_turn: int = 0  # by whose end the command has run, if the server queues one a round
    began_at: int | None = None
    last_text_at: int | None = None
    prompted: bool = False  # a reading, a marker or a go-ahead has followed
    read: bool = False  # a reading has followed
    raw: list[str] = field(default_factory=list)
    text: str = ""

    def add(self, text: str, now: int) -> None:
        extend(self, "text", text)
        if text.strip():
            self.last_text_at = now
            self.begin(now)

    def begin(self, now: int) -> None:
        if self.began_at is None:
            self.began_at = now

    def seems_queued(self, window: int) -> bool:
        return self.command is not None and (self.began_at is None or self.began_at - self.sent_at > window)


def extend(owner: object, attribute: str, more: str) -> None:
    """As `+=`, which on an attribute copies all the text so far. A sole reference grows in place."""
    text: str = getattr(owner, attribute)
    setattr(owner, attribute, "")
    text += more
    setattr(owner, attribute, text)
