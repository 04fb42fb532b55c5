"""The harness's own traffic on one connection: when it may be sent, and how it is hidden from checks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.engine.evidence.commands import Command
from harness.engine.evidence.timings import Timings
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.profile.play import YES_OR_NO, AnsweredCommand

HIDDEN = "\0"  # stands in for a hidden character, so that places in the text stay as they are
Purpose = Literal["fence", "poll", "creature's poll", "keep-alive"]

_AFTER_ECHO = re.compile(r"""[ \]"')>]*(?=\n)""")
_PUNCTUATION = re.compile(r"[\W_]*")
_WORDED = re.compile(r"\w{3}")
_QUESTION_LENGTH = 2000  # A question is at the end of what was sent.


@dataclass(eq=False)
class Request:
    """A command of the harness's own."""

    purpose: Purpose
    command: Command
    pattern: re.Pattern[str] | None  # of its reply, unless that is no text
    covers: list[Command]  # what a fence's reply answers
    reply: re.Match[str] | None = None


class OwnTraffic:
    def __init__(self, profile: Profile, timings: Timings) -> None:
        self.awaited: list[Request] = []
        self.unsent: list[Request] = []  # of those
        self.question: str | None = None  # what the game is asking
        self.at_login = False  # whether that is a prompt of the login
        self.doubtful: list[str] = []  # lines hidden as echoes that may have been the game's own
        self._echoes: list[Command] = []
        self._unsure: set[Command] = set()  # of those, where the line may be the game's own
        self._timings = timings
        self._question = profile.turn.question
        login = profile.login
        exchanges = (*login.log_on, *login.enter_game, *login.log_off)
        self._login_prompts = [line.expect for line in exchanges if line.expect and line.send is not None]

    def request(
        self, purpose: Purpose, text: str, pattern: re.Pattern[str] | None, now: int, covers: list[Command]
    ) -> Request:
        timings = self._timings
        patience = timings.reply if purpose == "keep-alive" else timings.patience * max(1, len(covers))
        command = Command(text, now, now + timings.reply, now + patience)
        for covered in covers:
            covered.given_up_at = max(covered.given_up_at, command.given_up_at)
        self.await_echo(command)
        self.awaited.append(Request(purpose, command, pattern, covers))
        return self.awaited[-1]

    def request_fences(self, fence: AnsweredCommand, covers: list[Command], now: int) -> None:
        """The player may have typed the fence's own command, or its start, ahead of one that lags.

        Its reply would pass for ours. So one more is sent for each, and only the last reply counts.
        """
        verbs = (command.text.casefold().split()[:1] for command in covers[:-1])
        alike = sum(fence.send.casefold().startswith(verb[0]) for verb in verbs if verb)
        for covered in [*[[]] * alike, covers]:
            self.unsent.append(self.request("fence", fence.send, fence.expect, now, covered))

    def awaits(self, purpose: Purpose) -> bool:
        return any(request.purpose == purpose for request in self.awaited)

    def give_up(self, now: int) -> None:
        if self.awaited:
            self.awaited = [r for r in self.awaited if r.purpose == "fence" or now < r.command.given_up_at]

    def await_echo(self, command: Command) -> None:
        if command.text.strip():
            self._echoes.append(command)

    def hide_echoes(self, text: str, prompts: Sequence[int], now: int) -> str:
        """`prompts` are the places at which a prompt is known to end."""
        if not self._echoes:
            return text
        self._echoes = [echo for echo in self._echoes if echo.may_echo and now <= echo.given_up_at]
        for command in self._echoes[:]:
            if span := self._find_echo(command, text, prompts, now):
                if command in self._unsure:
                    self.doubtful.append(text[slice(*span)])
                text = _hide(text, *span)
                self._echoes.remove(command)
        self._unsure.intersection_update(self._echoes)
        return text

    def _find_echo(
        self, command: Command, text: str, prompts: Sequence[int], now: int
    ) -> tuple[int, int] | None:
        typed, place = command.text.strip(), -1
        while (place := text.find(typed, place + 1)) >= 0:
            if not (end := _AFTER_ECHO.match(text, place + len(typed))):
                continue
            start = _line_start(text, place, prompts)
            prefix = text[start:place]
            behind_prompt = start in prompts or prefix.rstrip().endswith(">")
            if not _PUNCTUATION.fullmatch(prefix):
                if prefix.rstrip().endswith(">"):
                    return place, end.end()
            elif behind_prompt or _PUNCTUATION.fullmatch(text, 0, start):
                return start, end.end()
            elif now > command.sent_at:  # It follows chatter, or is a line of the reply.
                self._unsure.add(command)
                return start, end.end()
        return None

    def half_an_echo(self, text: str) -> int:
        """How many characters at the end of `text` may be the start of an echo."""
        line = text[text.rfind("\n") + 1 :].lstrip(" >")
        return len(line) if any(echo.text.strip().startswith(line) for echo in self._echoes) else 0

    def hide_replies(
        self, text: str, prompts: Sequence[int], now: int, *, read: bool
    ) -> tuple[str, list[Request]]:
        """Also returns the requests that were answered. `read`: a reading has come with the text."""
        if not self.awaited:
            return text, []
        answered = []
        for request in self.awaited:
            if request.pattern and (matches := list(request.pattern.finditer(text))):
                request.reply = matches[-1]
                text = _hide(text, *_lines_of(request.reply, prompts))
            elif request.pattern or not (read or request.purpose == "keep-alive"):
                continue
            command = request.command
            command.answered_at = command.replied_by = now
            # An echo comes before its reply. But a prompt, or a later reading, may have had another cause.
            is_sure = now == command.sent_at and request.reply and not _is_prompt(request.reply)
            command.may_echo = not (is_sure or request.purpose == "fence")
            self._unsure.add(command)
            answered.append(request)
        self.awaited = [request for request in self.awaited if request not in answered]
        return text, answered

    def on_entered(self, text: str) -> None:
        """A login prompt that comes again is a question, unless it is also the game's ordinary prompt."""
        last_line = text.rpartition("\n")[2]
        self._login_prompts = [prompt for prompt in self._login_prompts if not prompt.search(last_line)]

    def notice_question(self, text: str, *, at_prompt: bool) -> bool:
        end = text[-_QUESTION_LENGTH:]
        last_line = end[end.rfind("\n") + 1 :]
        # If ours has answered it, the game has gone on writing on the question's line.
        found = self._question.search(end) or (YES_OR_NO.search(end) if self.awaited else None)
        prompts = (prompt.search(last_line) for prompt in self._login_prompts if not at_prompt)
        self.at_login = any(match and _WORDED.search(match[0]) for match in prompts)
        if not found and not self.at_login:
            return False
        self.question = (end[slice(*_lines_of(found, ()))] if found else last_line).strip()
        if self.awaited:
            request, self.awaited, self.unsent = self.awaited[0], [], []
            raise CouldNotTell(
                f'The game asked "{self.question}" while the harness\'s {request.purpose} '
                f'"{request.command.text}" was on its way, so that may have answered it. '
                "Let any lag pass before the command that asks, or raise turn.reply_seconds."
            )
        return True


def _line_start(text: str, place: int, prompts: Sequence[int]) -> int:
    return max([text.rfind("\n", 0, place) + 1, *(prompt for prompt in prompts if prompt <= place)])


def _is_prompt(match: re.Match[str]) -> bool:
    return match[0].rstrip().endswith(">") or match.string.find("\n", match.end() - 1) < 0


def _lines_of(match: re.Match[str], prompts: Sequence[int]) -> tuple[int, int]:
    """The lines that a match touches. If it is a prompt, other text may share its line, and is left out."""
    text = match.string
    end = text.find("\n", match.end() - 1)
    if match[0].rstrip().endswith(">") and (end < 0 or text[match.end() : end].strip()):
        return match.span()
    return _line_start(text, match.start(), prompts), end + 1 if end >= 0 else len(text)


def _hide(text: str, start: int, end: int) -> str:
    return text[:start] + HIDDEN * (end - start) + text[end:]
