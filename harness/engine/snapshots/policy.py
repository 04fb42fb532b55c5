"""One scenario's use of snapshots: whether it gets a copy, and what is then checked against a fresh boot."""

from contextlib import closing, suppress
from dataclasses import dataclass

from harness.clock.snapshot import NoCopy, Signalled
from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.snapshots.comparing import Difference, difference
from harness.engine.snapshots.journal import Answers, Journal
from harness.engine.snapshots.kinds import Kind
from harness.engine.snapshots.observed import ObservedServer
from harness.engine.snapshots.outside import Inputs
from harness.engine.snapshots.template import NotFrozen, SeededTooLate, Template
from harness.engine.snapshots.templates import Templates, why_never
from harness.errors import NotPassed
from harness.timeline import Timeline

_TRIES = 4
_UNSTEADY = "a second fresh boot did not repeat the first"


@dataclass(frozen=True)
class Comparison:
    """How a copy and a fresh boot compared on one scenario. With no text they were the same."""

    why_repeat: str = ""  # It was played on a copy, and its verdict cannot stand.
    difference: str = ""  # It was played on a fresh boot, and a copy did otherwise.
    why_not_compared: str = ""


class SnapshotPolicy:
    def __init__(self, templates: Templates, *, wants_fresh_boot: bool = False) -> None:
        self._templates, self._wants_fresh_boot = templates, wants_fresh_boot
        self._server: Server | None = None
        self._journal: Journal | None = None
        self._why_no_copy = "it had no server of its own"
        self._was_copy = False
        self._loss: NoCopy | None = None  # why the scenario's server cannot be copied, as it turned out

    def can_freeze_at_ready(self, setup: Setup) -> bool:
        return not why_never(setup) and not self._templates.kind(setup, at_ready=True).refusal

    def take(self, setup: Setup, whole: Setup | None = None) -> Server:
        """`whole` has the characters of other scenarios too, and is frozen when it is ready."""
        self._setup, self._whole = setup, whole or setup
        self._audits = setup.settings.snapshot == "audit"
        self._why_no_copy = why_never(setup)
        is_wanted = self._audits or (self._templates.expects_many and not self._wants_fresh_boot)
        if self._why_no_copy or not is_wanted:
            self._server = Server(setup)
            return self._server
        self._kind = self._templates.kind(setup, at_ready=whole is not None)
        self._server = self._choose(self._kind)
        if isinstance(self._server, ObservedServer):
            self._journal, self._was_copy = Journal(self._server), isinstance(self._server, Template)
        return self._server

    def _choose(self, kind: Kind) -> Server:
        if kind.refusal and not self._audits:
            return Server(self._setup)
        if not self._templates.would_pay(kind, self._whole) and not self._audits:
            return Server(self._setup)
        self._templates.drop_if_old(kind, self._whole)
        if kind.is_checked and not self._audits:
            try:
                return self._templates.copy(kind, self._whole, self._setup)
            except NoCopy:
                if kind.is_checked or kind.refusal:
                    return Server(self._setup)
        server = ObservedServer(self._setup)
        kind.seeded |= server.seeded
        return server

    def give_back(self) -> None:
        server, self._server = self._server, None
        if self._journal:
            self._journal.close()
        if isinstance(server, Template):
            self._loss = self._templates.take_back(self._kind, server)
        elif server:
            with closing(server):
                if isinstance(server, ObservedServer) and (effect := server.outside_effect()):
                    self._kind.decide(None, effect)
                    self._loss = NoCopy(effect)

    def compare(self, timeline: Timeline) -> Comparison:
        """After `give_back`, once the verdict is known. It may take a boot or two."""
        journal, self._journal = self._journal, None
        if journal is None:
            return Comparison(why_not_compared=self._why_no_copy)
        mask = self._setup.secrets.mask
        if self._was_copy:
            return Comparison(why_repeat=mask(self._why_repeat(journal, timeline)))
        if self._loss:
            return Comparison(why_not_compared=mask(str(self._loss)))
        # A scenario that goes nowhere would check nothing.
        if self._audits or (journal.has_players and timeline.verdict != "could not tell"):
            try:
                return Comparison(difference=mask(self._check(journal, self._kind)))
            except NoCopy as error:
                return Comparison(why_not_compared=mask(str(error)))
        return Comparison()

    def _why_repeat(self, journal: Journal, timeline: Timeline) -> str:
        if isinstance(self._loss, Signalled):
            return str(self._loss)
        has_passed = timeline.verdict == "passed" and not timeline.known_bug
        if has_passed or isinstance(self._loss, NotFrozen):  # A replay would have its outside effects again.
            return ""
        if self._templates.expects_failures:
            return ""
        fresh = self._on_fresh_boot(journal)
        if not fresh.by_call and timeline.verdict == "could not tell":
            return ""
        if not (found := self._difference(journal.answers, fresh, journal)):
            return ""
        # Otherwise the cause may be the other scenarios' characters, or something that a step did and undid.
        if found.is_the_copys and not self._kind.at_ready:
            with suppress(NoCopy):
                self._judge_copies(journal, fresh)
        return found.text

    def _check(self, journal: Journal, kind: Kind) -> str:
        found, inputs, loss = self._judge_copies(journal, journal.answers)
        if found:
            if found.is_the_copys:
                return found.text
            if not self._audits:
                kind.decide(None, _UNSTEADY)
            raise NoCopy(_UNSTEADY)
        if loss:
            kind.decide(None if self._audits else inputs, str(loss))
            raise loss
        if not kind.is_checked and not kind.refusal and journal.has_players:
            kind.decide(inputs)
        return ""

    def _difference(self, copy: Answers, fresh: Answers, journal: Journal) -> Difference | None:
        return difference(copy, fresh, lambda: self._on_fresh_boot(journal))

    def _judge_copies(
        self, journal: Journal, fresh: Answers
    ) -> tuple[Difference | None, Inputs, NoCopy | None]:
        # Processes may race over a line of the log, and two fresh boots then agree by chance.
        for _ in range(_TRIES):
            answers, inputs, loss = self._on_copy(journal)
            found = self._difference(answers, fresh, journal)
            if loss or not (found and found.is_the_copys and found.may_vary):
                break
        if found and found.is_the_copys:
            self._kind.decide(
                inputs, self._setup.secrets.mask(f"a copy differed from a fresh boot: {found.text}")
            )
        return found, inputs, loss

    def _on_copy(self, journal: Journal) -> tuple[Answers, Inputs, NoCopy | None]:
        """Also says why its template was lost, unless the scenario stopped the server."""
        try:
            template = self._templates.copy(self._kind, self._whole, self._setup)
        except SeededTooLate:  # The template was made before this scenario showed what it seeds.
            template = self._templates.copy(self._kind, self._whole, self._setup)
        try:
            answers, was_stopped = journal.replay(template), template.is_lost
        finally:
            loss = self._templates.take_back(self._kind, template)
        return answers, template.inputs, None if was_stopped else loss

    def _on_fresh_boot(self, journal: Journal) -> Answers:
        try:
            with closing(Server(self._setup)) as server:
                return journal.replay(server)
        except NotPassed:  # It cannot even be seeded now.
            return Answers([])
