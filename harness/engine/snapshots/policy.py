"""One scenario's use of snapshots: whether it gets a copy, and what is then checked against a fresh boot."""

from contextlib import closing
from dataclasses import dataclass

from harness.clock.snapshot import NoCopy
from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.snapshots.comparing import difference
from harness.engine.snapshots.journal import Answers, Journal
from harness.engine.snapshots.kinds import Kind
from harness.engine.snapshots.template import ObservedServer, SeededTooLate, Template
from harness.engine.snapshots.templates import Templates, why_never
from harness.errors import NotPassed
from harness.timeline import Timeline


@dataclass(frozen=True)
class Comparison:
    """How a copy and a fresh boot compared on one scenario. With no text they were the same."""

    difference: str = ""
    why_no_copy: str = ""
    was_played_on_copy: bool = False


class SnapshotPolicy:
    def __init__(self, templates: Templates, *, wants_fresh_boot: bool = False) -> None:
        self._templates, self._wants_fresh_boot = templates, wants_fresh_boot
        self._server: Server | None = None
        self._journal: Journal | None = None
        self._why_no_copy = "it had no server of its own"
        self._was_copy = False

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
        if isinstance(self._server, Template | ObservedServer):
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
            self._inputs = server.inputs
            self._templates.take_back(self._kind, server)
        elif server:
            server.close()

    def compare(self, timeline: Timeline) -> Comparison:
        """After `give_back`, once the verdict is known. It may take a boot or two."""
        journal, self._journal = self._journal, None
        has_passed = timeline.verdict == "passed" and not timeline.known_bug
        if journal is None:
            return Comparison(why_no_copy=self._why_no_copy)
        if self._was_copy:
            return Comparison("" if has_passed else self._confirm(journal), was_played_on_copy=True)
        # A scenario that goes nowhere would check nothing.
        if self._audits or (journal.has_players and timeline.verdict != "could not tell"):
            return self._check(journal, self._kind)
        return Comparison()

    def _confirm(self, journal: Journal) -> str:
        found = self._difference(journal, journal.answers, self._on_fresh_boot(journal))
        if found and not self._kind.at_ready:  # There the other scenarios' characters may be the cause.
            self._kind.decide(self._inputs, f"a copy differed from a fresh boot: {found.rstrip('.')}")
        return found

    def _check(self, journal: Journal, kind: Kind) -> Comparison:
        try:
            template = self._copy_to_check(kind)
        except NoCopy as error:
            return Comparison(why_no_copy=self._setup.secrets.mask(str(error)))
        try:
            answers = journal.replay(template)
            was_stopped = template.is_lost
        finally:
            why_lost = self._templates.take_back(kind, template)
        found = self._difference(journal, answers, journal.answers)
        if found:
            kind.decide(template.inputs, f"a copy differed from a fresh boot: {found.rstrip('.')}")
        elif why_lost and not was_stopped and not self._audits:
            kind.decide(template.inputs, why_lost)
        elif not kind.is_checked and not kind.refusal and journal.has_players:
            kind.decide(template.inputs)
        return Comparison(found, why_no_copy="" if was_stopped or found else why_lost)

    def _copy_to_check(self, kind: Kind) -> Template:
        try:
            return self._templates.copy(kind, self._whole, self._setup)
        except SeededTooLate:  # The template was made before this scenario showed what it seeds.
            return self._templates.copy(kind, self._whole, self._setup)

    def _difference(self, journal: Journal, copy: Answers, fresh: Answers) -> str:
        return self._setup.secrets.mask(difference(copy, fresh, lambda: self._on_fresh_boot(journal)))

    def _on_fresh_boot(self, journal: Journal) -> Answers:
        try:
            with closing(Server(self._setup)) as server:
                return journal.replay(server)
        except NotPassed:  # It cannot even be seeded, which the copy could.
            return Answers([])
