from harness.timeline import Turn

MASK = "********"


class Secrets:
    """Passwords, to be kept out of transcripts, logs and messages."""

    def __init__(self) -> None:
        self._words: list[str] = []

    def add(self, word: str) -> None:
        if word and word not in self._words:
            self._words = sorted([*self._words, word], key=len, reverse=True)

    def mask(self, text: str) -> str:
        for word in self._words:
            text = text.replace(word, MASK)
        return text

    def hide_in(self, turn: Turn) -> None:
        turn.text, turn.raw = self.mask(turn.text), self.mask(turn.raw)
