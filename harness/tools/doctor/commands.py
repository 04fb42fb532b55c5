"""Holds `turn.reply_seconds`, `turn.fence` and `turn.queue_per_round` against how the game runs commands."""

import json
import re
from collections.abc import Iterator

from harness.tools.doctor.finding import Finding, seconds
from harness.tools.doctor.listener import Heard, Listener

_HARMLESS = "time"  # Where a game has no such command, its complaint serves as well.
_NUMBER = re.compile(r"-?\d+")


def check_commands(listener: Listener, idle: list[Heard], slow: str | None) -> Iterator[Finding]:
    """`idle` is what comes unasked. `slow` is a command that takes a round or causes lag."""
    turn, timings = listener.profile.turn, listener.timings
    harmless = turn.fence.send if turn.fence else _HARMLESS
    unasked = {line for heard in idle for line in _lines(heard, listener)}
    start = len(listener.heard)
    tries = [_reply(listener, [harmless], unasked, timings.turn * 8 // 7) for _ in range(2)]
    common = [line for line in tries[0] if line in tries[1]]
    if turn.fence:
        recent = listener.heard[start:]
        if chatter := next(filter(None, (turn.fence.expect.search(heard.text) for heard in idle)), None):
            yield _failed("replies", f'turn.fence.expect matches "{chatter[0].strip()}", which came unasked.')
            return
        replies = [
            turn.fence.expect.findall(re.sub(rf"(?m){re.escape(harmless)}$", "", h.text)) for h in recent
        ]
        if sum(map(bool, replies)) < len(tries):
            yield _failed(
                "replies", f'turn.fence.expect does not match the reply to "{harmless}": {[*tries[0]]}'
            )
            return
    if not common:
        yield Finding("replies", "not checked", f'"{harmless}" brings no words, or not the same ones twice')
        return
    wait, pattern = max(reply[common[0]] for reply in tries), re.sub(r"\\ ", " ", re.escape(common[0]))
    expect = json.dumps(pattern.replace("0", r"-?\d+"), ensure_ascii=False)
    fence = {} if turn.fence else {"turn.fence": f'{{ send = "{harmless}", expect = {expect} }}'}
    fence |= {"turn.queue_per_round": "false"} if turn.queue_per_round else {}
    late, said = wait > timings.jitter, f'"{harmless}" is answered in {seconds(wait)} s'
    if timings.reply < wait <= timings.turn // 4:
        yield _failed(
            "replies", f"{said}, later than turn.reply_seconds.", {"turn.reply_seconds": seconds(wait * 2)}
        )
        return
    yield Finding("replies", "ok", said)

    order = _order(listener, slow, harmless, unasked, common[0], wait) if slow else None
    if order == "overtakes" and not turn.queue_per_round:
        keys = {"turn.queue_per_round": "true"} | ({"turn.fence": "false"} if turn.fence else {})
        yield _failed(
            "order", f'"{harmless}" overtakes "{slow}", which waits for a round. No fence works here.', keys
        )
    elif order == "overtakes unevenly" and (turn.fence or turn.queue_per_round):
        keys = {"turn.fence" if turn.fence else "turn.queue_per_round": "false"}
        yield _failed("order", f'"{harmless}" overtakes "{slow}", which does not run once a round.', keys)
    elif order == "waits" and fence and not (turn.queue_per_round and wait > timings.reply):
        yield _failed(
            "order", f'"{harmless}" waits behind "{slow}", and only a fence shows for how long.', fence
        )
    elif order in ("overtakes", "overtakes unevenly", "waits"):
        yield Finding(
            "order", "ok", f'"{harmless}" {"waits behind" if order == "waits" else "overtakes"} "{slow}"'
        )
    else:
        why = (
            f'"{slow}" held nothing up'
            if slow
            else "name a command that takes a round or causes lag with --slow"
        )
        keys = fence if late and not turn.queue_per_round else {}
        if keys and (wait > timings.reply or any(_lines(h, listener) and not h.marker for h in idle)):
            yield _failed(
                "order", f"A reply that takes {seconds(wait)} s cannot be told from other text ({why}).", keys
            )
        else:
            yield Finding(
                "order", "not checked", why, "If commands run in order, a fence helps." * bool(keys), keys
            )


def _order(
    listener: Listener, slow: str, harmless: str, unasked: set[str], reply: str, wait: int
) -> str | None:
    timings = listener.timings
    for _ in range(2):  # The first try may fall just before a round.
        lines = _reply(listener, [slow, harmless], unasked, timings.patience + timings.turn // 2)
        answered = lines.pop(reply, timings.patience)
        if answered > 2 * wait + timings.slack:
            return "waits"
        if lines and min(lines.values()) > answered:
            began = listener.clock.now
            _reply(listener, [slow, slow], unasked, timings.patience)
            times = [
                h.at - began for h in listener.heard if h.at >= began and _lines(h, listener, slow) - unasked
            ]
            even = len(times) > 1 and times[0] <= timings.turn + timings.reply
            return "overtakes" if even and timings.whole_rounds(times[1] - times[0]) else "overtakes unevenly"
    return None


def _reply(listener: Listener, commands: list[str], unasked: set[str], span: int) -> dict[str, int]:
    """The new lines that follow the commands, each with how long it took to come."""
    began = listener.clock.now
    for command in commands:
        listener.send(command)
    heard = reversed(listener.listen(span))
    lines = {line: h.at - began for h in heard for line in sorted(_lines(h, listener, *commands) - unasked)}
    return dict(sorted(lines.items(), key=lambda pair: pair[1]))


def _lines(heard: Heard, listener: Listener, *echoes: str) -> set[str]:
    """Whole lines of words, with 0 for each number."""
    prompt = listener.profile.vitals.pattern
    *lines, _ = (prompt.sub("", heard.text) if prompt else heard.text).split("\n")
    stripped = (_NUMBER.sub("0", line).strip(" >") for line in lines if not line.strip().endswith(echoes))
    return {line for line in stripped if re.search(r"[^\W\d]", line)}


def _failed(part: str, detail: str, keys: dict[str, str] | None = None) -> Finding:
    return Finding(
        part,
        "failed",
        detail,
        "" if keys else "Match each reply that the fence can get, and no more.",
        keys or {},
    )
