"""The rules for steps that act or wait."""

from tests.oracle.game import ROUND
from tests.oracle.judge.rulings import Rulings, Standing, judges
from tests.oracle.judge.turns import Visit
from tests.oracle.judge.windows import REPLY


class ActionRules(Rulings):
    @judges('I type "{command}"')
    def _type(self, step):
        # A poll may be stuck behind the player's own lag, and its reading must not take in this command.
        self._window(but=None if self._polled and self._habits.slow == "lag" else step.who)
        sent = [command for command in self._typed if command.step == self._index]
        if not sent:
            self._early = "The game never got the command." if self._passed else None
            return
        if self._plan.standing in ("unexpected_error", "unexpected_crash") and sent[0].line in (
            "fumble",
            "overload",
        ):
            kind, phrase = ("crash", "no crash") if sent[0].line == "overload" else ("log", "no error")
            faults = [event for event in self._truth.of(kind) if event.cause == sent[0].got.cause]
            self._standing = Standing(phrase, self._index, lambda: faults)
        self._require_run_before(sent[0].got, but=step.who)
        self._move_counts(sent[0].got, self._answer(sent[0]))

    def _answer(self, command):
        """The first and last moments that may count as its answer, if that came in time."""
        answer = command.ran
        if self._fenced:
            fences = [c for c in self._commands.values() if c.line == "time" and c.who == command.who]
            answer = next((fence.ran for fence in fences if fence.got.moment > command.got.moment), answer)
        in_time = [
            event for event in (command.ran, answer) if event and event.time <= command.got.time + REPLY
        ]
        words = any(event.cause == command.got.cause for event in self._truth.of("said", command.who))
        sure = len(in_time) == 2 and (words or self._fenced)
        last = self._truth.moment_at(command.got.time + REPLY) if not sure else answer.moment
        return answer.moment - 1 if sure else command.got.moment, last if in_time else command.got.moment

    @judges('I log on as "{name}"', "the admin logs on")
    def _log_on(self, step):
        self._window()
        self._deadline += REPLY
        for entered in self._during("entered"):
            self._require_run_before(entered)
            self._move_counts(
                self._began, (entered.moment - 1 - self._habits.pulsed, self._ended.moment), entered
            )
            self._visits[step.who] = Visit(step.who, entered)

    @judges("I enter the game", "the server is started")
    def _nothing_new(self, step):
        self._deadline += self._look

    @judges("I log off", "I drop the connection")
    def _leave(self, step):
        own = step.who if "drop" in step.phrase else None
        self._window(but=own)
        self._deadline += 2 * REPLY
        self._visits.pop(step.who)
        for closed in self._during("closed"):
            self._require_run_before(closed, but=own)
            self._move_counts(self._began, (self._began.moment, self._ended.moment), closed)

    @judges("the server is stopped", "the server is killed", "the server is restarted")
    def _stop(self, step):
        self._window()
        self._require_run_before(next(iter(self._during("stop")), self._ended))
        self._visits.clear()

    @judges('the server runs for "{turns}" turns')
    def _run(self, step):
        span = step.values["turns"] * ROUND
        self._deadline += span + REPLY + self._look
        if self._ended.time < self._began.time + span:
            self._early = "Too little time passed."

    def _during(self, kind):
        return [e for e in self._truth.of(kind) if self._began.moment < e.moment < self._ended.moment]

    def _require_run_before(self, event, but=None):
        for command in self._earlier(but):
            left = self._leaving(command.who, command.got.moment)
            gone = left and left.moment < event.moment
            if not gone and (command.ran is None or command.ran.moment > event.moment):
                self._early = f'"{command.line}" of {command.who} had not run.'

    @judges('I wait "{turns}" turns')
    def _wait(self, step):
        self._counting(step, lambda visit, count: [(True, count + step.values["turns"])])
        visit = self._visits[step.who]
        if self._passed and self._ended.time < self._end_of(visit, min(visit.counts))[0]:
            self._early = f"Turn {min(visit.counts)} had not ended."
