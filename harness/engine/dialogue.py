"""Plays one of the profile's dialogues: logging on, entering, logging off, creating an account."""

import re
from collections.abc import Mapping, Sequence

from harness.engine.session import Session
from harness.engine.stage import Stage
from harness.engine.timings import nanoseconds
from harness.errors import CouldNotTell, Failed
from harness.profile import fill
from harness.profile.play import Exchange


class Dialogue:
    def __init__(self, stage: Stage, session: Session, name: str, values: Mapping[str, str]) -> None:
        self._stage = stage
        self._session = session
        self._name = name
        self._values = values
        self._login = stage.setup.profile.login
        self._exchanges: Sequence[Exchange] = getattr(self._login, name)

    def play(self, *, enters: bool = False) -> None:
        """With `enters`, the dialogue's last answer is the one that puts the character in the game."""
        session = self._session
        answers = [i for i, line in enumerate(self._exchanges) if line.send is not None and not line.optional]
        entering_at = max(answers, default=0) if enters else None
        if session.unmatched is None:
            session.unmatched = ""
        index = 0
        while index < len(self._exchanges):
            if self._exchanges[index].expect:
                index = self._await_prompt(index)
            if index == entering_at:
                session.turns.entering = True
            answer = self._exchanges[index].send
            if answer is not None:
                self._require_connection()
                self._stage.send(session, fill(answer, self._values))
            index += 1

    def check_refusals(self) -> None:
        text = self._session.unmatched or ""
        for refusal in self._login.refusals:
            if match := refusal.search(text):
                words = self._stage.setup.secrets.mask(match[0].strip())
                raise Failed(
                    f'The server refused "{self._values["name"]}": {words}{self._session.excerpt(text)}'
                )

    def _await_prompt(self, index: int) -> int:
        """Returns the exchange whose prompt came: this one, or a later one if this is optional."""
        session = self._session
        required = next(i for i in range(index, len(self._exchanges)) if not self._exchanges[i].optional)
        candidates = range(index, required + 1)

        def answered() -> bool:
            self.check_refusals()
            return self._first_prompt(candidates) is not None or not session.open

        self._stage.run_until(answered, nanoseconds(self._login.timeout_seconds))
        if found := self._first_prompt(candidates):
            index, match = found
            session.unmatched = match.string[match.end() :]
            return index
        self._require_connection()
        pattern = self._exchanges[required].expect
        assert pattern is not None
        raise CouldNotTell(
            f"The prompt '{pattern.pattern}' (login.{self._name}, line {required + 1}) did not come within "
            f"{self._login.timeout_seconds:g} s of game time.{session.excerpt(session.unmatched)}"
        )

    def _first_prompt(self, candidates: range) -> tuple[int, re.Match[str]] | None:
        text = self._session.unmatched or ""
        prompts = ((index, self._exchanges[index].expect) for index in candidates)
        found = [(index, match) for index, prompt in prompts if prompt and (match := prompt.search(text))]
        return min(found, key=lambda pair: pair[1].start(), default=None)

    def _require_connection(self) -> None:
        if not self._session.open:
            raise Failed(
                f"The server closed the connection during login.{self._name}."
                f"{self._session.excerpt()}{self._stage.server.last_lines()}"
            )
