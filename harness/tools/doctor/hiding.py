"""Finds lines of a poll's or a fence's reply that its pattern leaves for checks to see."""

import re
from collections.abc import Iterator

from harness.tools.doctor.finding import Finding
from harness.tools.doctor.listener import Heard, Listener

_WORDED = re.compile(r"[^\W\d]{2}")
_NUMBER = re.compile(r"-?\d+")


def check_hiding(listener: Listener, idle: list[Heard]) -> Iterator[Finding]:
    """`idle` is what comes unasked."""
    vitals, fence = listener.profile.vitals, listener.profile.turn.fence
    own = {"vitals.pattern": (vitals.poll, vitals.pattern)} if vitals.poll and vitals.pattern else {}
    own |= {"turn.fence.expect": (fence.send, fence.expect)} if fence else {}
    unasked = _NUMBER.sub("", "".join(heard.text for heard in idle))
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
    echo = re.compile(rf"""(?m)(?:^|(?<=>))[^\w\n]*{re.escape(command)}[ \]"')>]*$""")

    def reply_in(heard: list[Heard]) -> str:
        text = echo.sub("", heard[-1].text) if heard else ""
        return text if pattern.search(text) else ""

    listener.send(command)
    text = reply_in(listener.listen(listener.timings.patience, reply_in))
    for hidden in filter(None, (pattern, listener.profile.vitals.pattern)):
        text = hidden.sub("\0", text)
    lines = [line.strip() for line in text.split("\n")[:-1] if "\0" not in line and _WORDED.search(line)]
    return {_NUMBER.sub("", line): line for line in lines}
