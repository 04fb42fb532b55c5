"""All that one connection has sent and received, filed under turns and commands."""

import re
from collections.abc import Sequence

from harness.engine.evidence.commands import Command, Commands, Output, Proof
from harness.engine.evidence.count import Count
from harness.engine.evidence.history import History
from harness.engine.evidence.own_traffic import HIDDEN, OwnTraffic, Request
from harness.engine.evidence.timings import Timings, nanoseconds
from harness.engine.evidence.turns import MarkedTurns, TimedTurns
from harness.engine.evidence.words import WordFinder
from harness.profile import Profile
from harness.timeline import SECOND, Turn, Visit
from harness.wire.events import Event, Gmcp, GoAhead, Marker, Reading, Text, VitalsLost

_MOMENT = SECOND // 1000  # Any less would shift the timers of a server that counts in milliseconds.


class Record:
    def __init__(self, visit: Visit, profile: Profile, timings: Timings, now: int) -> None:
        self.visit = visit
        self.turns = (MarkedTurns if profile.turn.marker else TimedTurns)(visit, profile, timings)
        self.commands = Commands(profile, timings)
        self.own = OwnTraffic(profile, timings)
        self.count = Count(visit.turns)
        self.pieces: list[str] = []  # all the text that checks may see
        self.history = History(self.pieces, profile.markers)
        self.first_piece = 0  # since the player's last command
        self.raw: list[str] = []  # since then, as it was sent
        self.searched: dict[object, int] = {}  # how much of that text is known not to hold something
        self.gmcp: dict[str, object] = {}
        self.open = True
        self.leaving = False  # it is expected to close, so the harness sends nothing more of its own
        self.words_at = -1  # when words last came
        self.pushed_at = -1  # when a wait for late vitals last ended
        self.replied = False  # whether words or a prompt have come since the last command
        self.unread_since: str | None = None  # a command that may have outdated the last reading
        self._profile = profile
        self._timings = timings
        self._sent_at = now
        self._clear_at = 0  # before this, a command's question may be about to come
        self._half_echo = ""
        self._length = 0  # of `text`
        self._words = WordFinder(profile.vitals.pattern)

    @property
    def text(self) -> str:
        """Since the player's last command."""
        return "".join(self.pieces[self.first_piece :])

    def text_of_turns(self, first: int, last: int, first_piece: int = 0) -> str:
        """Less what came before the player's last command, or before that piece."""
        turns = self.visit.turns
        length = self._length - sum(map(len, self.pieces[self.first_piece : first_piece]))
        earlier = sum(len(turn.text) for turn in turns[first:]) - length
        return "".join(turn.text for turn in turns[first : last + 1])[max(0, earlier) :]

    def on_command(self, text: str, now: int, proof: Proof | None) -> Command:
        self._add_text(self.turns.turn_of_text(now), self._half_echo, "")
        self.first_piece, self._length, self._half_echo = len(self.pieces), 0, ""
        self.raw, self.searched = [], {}
        self.replied, self.unread_since, self.own.question = False, text, None
        command = self.commands.add(text, now, proof or (None if self.turns.entered else "quick words"))
        self.own.await_echo(command)
        self._sent_at, self._clear_at = now, command.replied_by
        return command

    def on_events(self, events: Sequence[Event], now: int) -> tuple[Output, list[Request]]:
        """Files what came at one instant. Also returns which of the harness's own commands it answers."""
        turns, own = self.turns, self.own
        parts, prompts, length = [self._half_echo], [], len(self._half_echo)
        read = False
        for event in events:
            if isinstance(event, Text):
                parts.append(event.plain)
                length += len(event.plain)
            elif isinstance(event, Reading):
                read = True
                prompts += [length] if self._profile.vitals.pattern else []
            elif isinstance(event, Marker | GoAhead):
                prompts.append(length)
        text = "".join(parts)
        text, answered = own.hide_replies(own.hide_echoes(text, prompts, now), prompts, now, read=read)
        whole = len(text) - (0 if length in prompts else own.half_an_echo(text))
        text, self._half_echo = text[:whole], text[whole:]

        entered, before, rounds = turns.entered, turns.latest, turns.rounds
        self._file(events, text, len(parts[0]), now, polled=any(each.purpose == "poll" for each in answered))
        shown = text.replace(HIDDEN, "")
        self.history.add(now, shown, turns.latest)
        words = self._words.words_in(shown, ends_in_prompt=length in prompts, entered=entered)
        prompted = bool(prompts or read or shown[shown.rfind("\n") + 1 :].strip())
        changed = bool(before and turns.latest and before.vitals != turns.latest.vitals)
        self.unread_since = None if read else self.unread_since
        if (words or prompted) and not answered:
            self.replied, self._clear_at = True, now
        self.words_at = now if words else self.words_at

        commands = self.commands
        for request in answered:
            if request.covers:
                commands.on_fence_reply(request.covers, now)
            self._clear_at = now + self._timings.reply if commands.outstanding else now
        for _ in range(turns.rounds - rounds):
            commands.on_round(now)
        if entered and own.notice_question(shown, at_prompt=length in prompts and read):
            if own.at_login:
                turns.on_lost("the player is back at the login")
                self.history.add(now, "", None)
            words.add(own.question or "")
            commands.on_question(now)
        return Output(now, words, prompted, changed, turns.is_round(now)), answered

    def _file(self, events: Sequence[Event], text: str, place: int, now: int, *, polled: bool) -> None:
        turns = self.turns
        self._add_text(turns.turn_of_text(now), text[:place], "")
        last_prompt = max((i for i, e in enumerate(events) if isinstance(e, Reading | Marker)), default=-1)
        for index, event in enumerate(events):
            if isinstance(event, Text):
                turn = turns.turn_of_text(now, trailing=index > last_prompt)
                self._add_text(turn, text[place : place + len(event.plain)], event.raw)
                place += len(event.plain)
            elif isinstance(event, Reading):
                turns.on_reading(event.values, now, polled=polled)
            elif isinstance(event, Marker):
                turns.on_marker(now)
            elif isinstance(event, Gmcp):
                old, new = self.gmcp.get(event.package), event.data
                # Servers often send only the keys that changed.
                self.gmcp[event.package] = (
                    old | new if isinstance(old, dict) and isinstance(new, dict) else new
                )
            elif isinstance(event, VitalsLost):
                turns.on_lost(event.reason)
                self.gmcp.clear()

    def _add_text(self, turn: Turn, text: str, raw: str) -> None:
        if raw:
            _extend(turn, "raw", raw)
            self.raw.append(raw)
        if text := text.replace(HIDDEN, ""):
            _extend(turn, "text", text)
            self.pieces.append(text)
            self._length += len(text)

    @property
    def due(self) -> int | None:
        """When `on_time` next has something to do."""
        times = [self.turns.due, self._keep_alive_at()]
        if self._may_send():
            times += [self._fence_at(), self._clear_at if self.turns.wants_poll else None]
        return min((time for time in times if time is not None), default=None)

    def on_time(self, now: int) -> Request | None:
        """Returns a command of the harness's own that is now due."""
        turn, own = self._profile.turn, self.own
        own.give_up(now)
        self.turns.on_time(now)
        if self.turns.wants_poll and own.question:
            self.turns.close_unread(f'the game was asking "{own.question}", so it was not polled', now)
        if not self._may_send():
            return None
        if turn.fence and (due := self._fence_at()) is not None and now >= due:
            own.request_fences(turn.fence, self.commands.outstanding[:], now)
        if own.unsent:
            return own.unsent.pop(0)
        if self.turns.wants_poll and (now >= self._clear_at or turn.queue_per_round):
            self.turns.wants_poll = False
            return None if own.awaits("poll") else self.poll(now, self._profile.vitals.poll or "")
        if turn.keep_alive and (due := self._keep_alive_at()) is not None and now >= due:
            self._sent_at = now
            return own.request("keep-alive", turn.keep_alive.send, None, now, [])
        return None

    def poll(self, now: int, text: str, pattern: re.Pattern[str] | None = None) -> Request:
        """For the vitals, unless it has a pattern of its own."""
        vitals, self._sent_at = self._profile.vitals, now
        return self.own.request(
            "creature's poll" if pattern else "poll", text, pattern or vitals.pattern, now, []
        )

    def _may_send(self) -> bool:
        return self.turns.entered and not self.leaving and self.own.question is None

    def _fence_at(self) -> int | None:
        """Just after the player's next command would go, which may be one that repeats the last line."""
        unfenced = [command for command in self.commands.outstanding if command.proof == "fence"]
        if not unfenced or self.own.awaits("fence"):
            return None
        return max(unfenced[-1].sent_at + self._timings.reply + _MOMENT, self._clear_at)

    def _keep_alive_at(self) -> int | None:
        keep_alive = self._profile.turn.keep_alive
        if keep_alive is None or not self._may_send():
            return None
        return max(self._sent_at + nanoseconds(keep_alive.seconds), self._clear_at)


def _extend(turn: Turn, attribute: str, more: str) -> None:
    """As `+=`, which on an attribute copies all the text so far. A sole reference grows in place."""
    text: str = getattr(turn, attribute)
    setattr(turn, attribute, "")
    text += more
    setattr(turn, attribute, text)
