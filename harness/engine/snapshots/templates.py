"""The templates that one process holds, and what it knows of their kinds."""

import os
import platform
import sys
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from harness.clock.snapshot import NoCopy, Signalled
from harness.engine.setup import Setup
from harness.engine.snapshots.kinds import Kind
from harness.engine.snapshots.template import CommandNotFrozen, NotFrozen, SeededTooLate, Template
from harness.errors import NotPassed

_MOST_KEPT = 4
_MOST_WASTED = 3


def why_never(setup: Setup) -> str:
    """Why no server of this setup is copied, whatever it does."""
    reasons = {
        "the setting snapshot is off": setup.settings.snapshot == "off",
        "server.snapshot is false": not setup.profile.server.snapshot,
        "only a server on the stepped clock can be frozen": not setup.stepped,
        "that needs Linux on x86-64": sys.platform != "linux" or platform.machine() != "x86_64",
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


class Templates:
    def __init__(self) -> None:
        self.expects_many = False  # A run of one scenario pays nothing for snapshots.
        self.expects_failures = False  # They are sought, and the seeker checks them on a fresh boot.
        self._kinds: dict[Hashable, tuple[object, Kind]] = {}
        self._recent: dict[Hashable, Template | None] = {}  # by world, the latest last
        self._owner = os.getpid()

    def kind(self, setup: Setup, *, at_ready: bool) -> Kind:
        key = id(setup.profile), setup.project, setup.settings.runtime, setup.settings.database, at_ready
        if key not in self._kinds:  # The profile is kept, so that its id stays its own.
            self._kinds[key] = setup.profile, Kind(setup, at_ready=at_ready)
        return self._kinds[key][1]

    def would_pay(self, kind: Kind, setup: Setup) -> bool:
        """Whether other scenarios are likely to start from this world. Ask once for each."""
        self._leave_to_parent()
        world = _world(kind, setup)
        is_likely = world in self._recent or not self._recent or kind.at_ready
        self._recent[world] = self._recent.pop(world, None)
        if len(self._recent) > _MOST_KEPT:
            self._close(next(iter(self._recent)))
            del self._recent[next(iter(self._recent))]
        return is_likely

    def drop_if_old(self, kind: Kind, setup: Setup) -> None:
        template = self._recent.get(world := _world(kind, setup))
        if template and template.has_old_inputs():
            kind.is_checked = False
            self._give_up(kind, world, "what it reads while it boots keeps changing")
        elif template and template.has_old_fixtures():
            self._give_up(kind, world, "its fixtures keep changing")

    def copy(self, kind: Kind, whole: Setup, setup: Setup) -> Template:
        """`whole` is what the template boots from. After NoCopy, `kind` says what to do next."""
        world = _world(kind, whole)
        try:
            template = self._recent[world] = self._recent.get(world) or Template(
                whole, None if kind.at_ready else kind.seeded, with_command=kind.with_command
            )
            template.copy(setup)
            return template
        except CommandNotFrozen:
            self._close(world)
            kind.with_command = False
            try:
                return self.copy(kind, whole, setup)
            except NoCopy:
                kind.with_command = True  # Freezing it was not the cause.
                raise
        except SeededTooLate as error:
            if error.paths <= template.stops_before:
                kind.decide(template.inputs, str(error))
            kind.seeded, kind.is_checked = kind.seeded | error.paths, False
            self._close(world)
            raise
        except (NotPassed, OSError) as error:  # A fresh boot meets it too, if it is the scenario's own.
            if isinstance(error, NotFrozen):
                kind.decide(error.inputs, str(error))
            elif not self._recent.get(world):
                kind.decide(None, _reason(error))
            self._give_up(kind, world, _reason(error))
            raise NoCopy(_reason(error)) from None

    def take_back(self, kind: Kind, template: Template) -> NoCopy | None:
        """Ends its copy. Returns why there can be no further one, if so."""
        world = next(world for world, kept in self._recent.items() if kept is template)
        loss = None
        try:
            template.discard()
        except (NotPassed, OSError) as error:
            loss = error if isinstance(error, NoCopy) else NoCopy(_reason(error))
        if effect := template.outside_effect():
            loss = loss if isinstance(loss, Signalled) else NotFrozen(effect, template.inputs)
        if isinstance(loss, NotFrozen | Signalled):
            kind.decide(template.inputs, str(loss))
        if loss and self.expects_failures:
            self._close(world)
        elif loss:
            self._give_up(kind, world, str(loss))
        elif template.copies > 2:
            kind.wasted = 0
        return loss

    def files_read(self) -> set[Path]:
        """Those in the project's own folder, less its libraries."""
        return {
            path
            for template in filter(None, self._recent.values())
            for path in map(Path, template.inputs.versions)
            if path.is_relative_to(template.setup.project)
            and "site-packages" not in path.parts
            and path.is_file()
        }

    def _give_up(self, kind: Kind, world: Hashable, reason: str) -> None:
        self._close(world)
        kind.wasted += 1
        if kind.wasted >= _MOST_WASTED and not kind.refusal:
            kind.decide(None, reason)

    def _close(self, world: Hashable) -> None:
        if template := self._recent.get(world):
            self._recent[world] = None
            template.close()

    def _leave_to_parent(self) -> None:
        if self._owner != os.getpid():
            self._owner, self._recent = os.getpid(), {}

    def close(self) -> None:
        self._leave_to_parent()
        for world in list(self._recent):
            self._close(world)
        self._recent.clear()


def _world(kind: Kind, setup: Setup) -> Hashable:
    plan, settings = setup.plan, replace(setup.settings, phase=0)
    characters = repr(plan.everybody) if kind.at_ready else ""
    state = repr((plan.fixtures, plan.date, sorted(setup.changed_settings.items())))
    variables = frozenset(item for item in os.environ.items() if item[0] != "PYTEST_CURRENT_TEST")
    return kind, settings, state, characters, variables


def _reason(error: Exception) -> str:
    return (
        str(error) if isinstance(error, NoCopy) else f"that failed: {str(error).splitlines()[0].rstrip('.')}"
    )
