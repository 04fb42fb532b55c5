"""Holds `turn.reply_seconds`, `turn.fence` and `turn.queue_per_round` against how commands are run."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

from harness.engine.evidence.words import NUMBER
from harness.tools.doctor.finding import Finding, seconds
from harness.tools.doctor.listener import Heard, Listener
from harness.tools.inline_toml import inline

_HARMLESS = "time"  # Where a game has no such command, its complaint serves as well.
_STEADY_WORDS = 3


class Commands:
    def __init__(self, listener: Listener, idle: list[Heard]) -> None:
        """`idle` is what comes unasked."""
        self._listener, self._timings, self._turn = listener, listener.timings, listener.profile.turn
        self._idle = idle
        self._unasked = {line for heard in idle for line in self._lines(heard)}
        self._harmless = self._turn.fence.send if self._turn.fence else _HARMLESS

    def findings(self, slow: str | None) -> Iterator[Finding]:
        """`slow` is a command that takes a round or causes lag."""
        finding, timings, fence = partial(Finding, "replies"), self._timings, self._turn.fence
        harmless, start = self._harmless, len(self._listener.heard)
        # An odd span, so that the two tries fall at different places in a round.
        first, second = (self._replies([harmless], timings.turn * 8 // 7) for _ in range(2))
        texts = [re.sub(rf"(?m){re.escape(harmless)}$", "", h.text) for h in self._listener.heard[start:]]
        reply, wait = next(((a, max(t, u)) for a, t in first for b, u in second if a == b), ("", 0))
        answered = f'"{harmless}" is answered in {seconds(wait)} s'
        if fence and (chatter := fence.expect.search("".join(heard.text for heard in self._idle))):
            yield finding("failed", f'turn.fence.expect matches "{chatter[0].strip()}", which came unasked.')
        elif fence and sum(bool(fence.expect.search(text)) for text in texts) < 2:
            yield finding("failed", f"turn.fence.expect does not match the reply:\n\n{''.join(texts)[:600]}")
        elif not reply:
            yield finding("not checked", f'"{harmless}" brings no words, or not the same ones twice')
        elif timings.reply < wait <= timings.turn // 4:
            keys = {"turn.reply_seconds": seconds(wait * 2)}
            yield finding("failed", f"{answered}, which is later than turn.reply_seconds.", keys=keys)
        else:
            yield finding("ok", answered)
            came_at = next(at for line, at in first if line == reply)
            yield self._order(slow, reply, wait, _pattern_for([line for line, at in first if at == came_at]))

    def _order(self, slow: str | None, reply: str, wait: int, expect: str) -> Finding:
        finding, turn, timings = partial(Finding, "order"), self._turn, self._timings
        order = self._try_slow(slow, reply, wait) if slow else None
        seen = f'"{self._harmless}" {"waits behind" if order == "lag" else "overtakes"} "{slow}"'
        no_queue = {"turn.queue_per_round": "false"} if turn.queue_per_round else {}
        no_fence = {"turn.fence": None} if turn.fence else {}
        fence = {} if turn.fence else {"turn.fence": inline({"send": self._harmless, "expect": expect})}
        if order == "queue" and not turn.queue_per_round:
            keys = {"turn.queue_per_round": "true"} | no_fence
            return finding("failed", f"{seen}, which waits for a round. No fence works here.", keys=keys)
        if order == "neither" and (no_fence or no_queue):
            return finding("failed", f"{seen}, which does not run once a round.", keys=no_fence | no_queue)
        if order == "lag" and fence and not (turn.queue_per_round and wait > timings.reply):
            return finding("failed", f"{seen}, and only a fence shows for how long.", keys=fence | no_queue)
        if order:
            return finding("ok", seen)
        why = f'"{slow}" held nothing up' if slow else "--slow names no command that takes a round or lags"
        if wait <= timings.jitter or turn.fence or turn.queue_per_round:
            return finding("not checked", why)
        advice = "If the game runs each player's commands in order, give it a fence."
        if wait > timings.reply or any(self._lines(heard) and not heard.marker for heard in self._idle):
            return finding(
                "failed", f"So late a reply cannot be told from other text, and {why}.", advice, fence
            )
        return finding("not checked", why, advice, fence)

    def _try_slow(self, slow: str, reply: str, wait: int) -> Literal["lag", "queue", "neither"] | None:
        timings = self._timings
        for _ in range(2):  # The first try may fall just before a round.
            lines = self._replies([slow, self._harmless], timings.patience + timings.turn // 2)
            answered = next((at for line, at in lines if line == reply), timings.patience)
            if answered > 2 * wait + timings.slack:
                return "lag"
            if min((at for line, at in lines if line != reply), default=0) > answered:
                times = sorted({at for _, at in self._replies([slow, slow], timings.patience)})
                in_time = len(times) > 1 and times[0] <= timings.turn + timings.reply
                return "queue" if in_time and timings.whole_rounds(times[1] - times[0]) else "neither"
        return None

    def _replies(self, commands: list[str], span: int) -> list[tuple[str, int]]:
        """The new lines that follow the commands, each with how long it took to come."""
        began = self._listener.clock.now
        for command in commands:
            self._listener.send(command)
        lines = [
            (line, h.at - began) for h in self._listener.listen(span) for line in self._lines(h, *commands)
        ]
        return [(line, at) for line, at in lines if line not in self._unasked]

    def _lines(self, heard: Heard, *echoes: str) -> list[str]:
        """Whole lines of words, with 0 for each number."""
        prompt = self._listener.profile.vitals.pattern
        *lines, _ = (prompt.sub("", heard.text) if prompt else heard.text).split("\n")
        lines = [NUMBER.sub("0", line).strip(" >") for line in lines if not line.strip().endswith(echoes)]
        return [line for line in lines if re.search(r"[^\W\d]", line)]


def _pattern_for(lines: list[str]) -> str:
    """Only each line's first words, as the rest may name the game's day."""
    starts = (re.escape(" ".join(line.split(" ")[:_STEADY_WORDS])).replace("\\ ", " ") for line in lines)
    return r"[\W\d]*".join(re.sub(r"0\w*", r"-?\\d\\w*", start) + ".*" for start in starts)
