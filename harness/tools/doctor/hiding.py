"""Finds lines of a poll's or a fence's reply that its pattern leaves for checks to see."""

import re
from collections.abc import Iterator

from harness.engine.evidence.own_traffic import HIDDEN, OwnTraffic
from harness.engine.evidence.words import NUMBER
from harness.tools.doctor.finding import Finding
from harness.tools.doctor.listener import Heard, Listener

_WORDED = re.compile(r"[^\W\d]{2}")
_PROMPT = "\1"


def check_hiding(listener: Listener, idle: list[Heard]) -> Iterator[Finding]:
    """`idle` is what comes unasked."""
    vitals, fence = listener.profile.vitals, listener.profile.turn.fence
    own = {"vitals.pattern": (vitals.poll, vitals.pattern)} if vitals.poll and vitals.pattern else {}
    own |= {"turn.fence.expect": (fence.send, fence.expect)} if fence else {}
    unasked = NUMBER.sub("", "".join(heard.text for heard in idle))
    for key, (command, pattern) in own.items():
        first, second = (_lines_left(listener, command, pattern) for _ in range(2))
        if left := [first[line] for line in first if line in second and line not in unasked]:
            yield Finding(
                "hiding",
                "failed",
                f'Checks would see these lines each time that the harness types "{command}":\n\n'
                + "\n".join(left),
                f"Let {key} cover them too. In a pattern, [\\s\\S]*? stands for the lines between.",
            )


def _lines_left(listener: Listener, command: str, pattern: re.Pattern[str]) -> dict[str, str]:
    """Whole lines of words, each by its text without numbers."""
    vitals, sent_at = listener.profile.vitals.pattern, listener.clock.now

    def reply_in(heard: list[Heard]) -> str:
        if not heard:
            return ""
        own, text, at = OwnTraffic(listener.profile, listener.timings), heard[-1].text, heard[-1].at
        own.request("poll", command, pattern, sent_at, [])
        prompts = [match.end() for match in vitals.finditer(text)] if vitals else []
        text, answered = own.hide_replies(own.hide_echoes(text, prompts, at), prompts, at, read=False)
        return text if answered else ""

    listener.send(command)
    text = reply_in(listener.listen(listener.timings.patience, reply_in))
    *whole, _ = (vitals.sub(_PROMPT, text) if vitals else text).split("\n")
    left = (line.rpartition(HIDDEN)[2].strip() for line in whole if _PROMPT not in line)
    lines = [line for line in left if _WORDED.search(line)]
    return {NUMBER.sub("", line): line for line in lines}
