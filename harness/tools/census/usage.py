"""Counts the scenarios and fixture rows that use each effect."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.running.suite import Suite
from harness.seeding.placeholders import stored_values
from harness.tools.census.probe import Probe
from harness.tools.outcomes import headline

Stack = tuple[str, ...]  # fixtures, in the order in which they are loaded


@dataclass(frozen=True)
class Usage:
    scenarios: Counter[str]
    rows: Counter[str] | None  # None if the game does not keep its effects in a table
    uncounted: dict[str, str]  # the fixtures that would not load, and why


def count_usage(suite: Suite, probe: Probe) -> Usage:
    setup = suite.setup_of(probe.steps)
    profile = setup.profile
    table = _EffectTable.of(profile)
    scenarios: Counter[str] = Counter()
    stacks = {_stack(setup): None}
    for scenario in suite.scenarios:
        seeded = suite.setup_of(scenario.steps)
        used = {effect.name for character in seeded.plan.characters.values() for effect in character.effects}
        for batch in seeded.plan.rows:
            if table and batch.table.casefold() == table.name.casefold():
                used.update(table.effects_in(batch.rows))
        scenarios.update(used)
        stacks[_stack(seeded)] = None
    if table is None:
        return Usage(scenarios, None, {})
    return Usage(scenarios, *_FixtureCounter(setup, table).count(list(stacks)))


def _stack(setup: Setup) -> Stack:
    folder = setup.project / "fixtures"
    scripts = (fixture.path for fixture in setup.plan.fixtures if fixture.kind == "sql")
    return tuple(path.relative_to(folder).as_posix() for path in scripts if path.is_relative_to(folder))


@dataclass(frozen=True)
class _EffectTable:
    name: str
    column: str
    by_stored_value: dict[str, str]

    @classmethod
    def of(cls, profile: Profile) -> "_EffectTable | None":
        if not profile.database or not (section := profile.database.effects):
            return None
        for column, value in section.values.items():
            if value == "{effect_id}":
                return cls(
                    section.table,
                    column,
                    {str(stored_values(s)["id"]): name for name, s in profile.effects.items()},
                )
            if value == "{effect}":
                return cls(section.table, column, {name: name for name in profile.effects})
        return None

    def effects_in(self, rows: Iterable[Mapping[str, object]]) -> list[str]:
        column = self.column.casefold()
        cells = (str(cell) for row in rows for heading, cell in row.items() if heading.casefold() == column)
        return [self.by_stored_value[cell] for cell in cells if cell in self.by_stored_value]


class _FixtureCounter:
    """Loads each fixture for real, since rows can be written in too many ways to be read from its text."""

    def __init__(self, setup: Setup, table: _EffectTable) -> None:
        self._setup, self._table = setup, table
        self._loaded: dict[Stack, Counter[str]] = {(): Counter()}

    def count(self, stacks: Sequence[Stack]) -> tuple[Counter[str], dict[str, str]]:
        in_folder = (file.name.partition(".")[0] for file in (self._setup.project / "fixtures").glob("*.sql"))
        rows: Counter[str] = Counter()
        uncounted = {}
        for name in sorted({*in_folder, *(name for stack in stacks for name in stack)}):
            try:
                rows += self._added_by(name, stacks)
            except CouldNotTell as error:
                uncounted[name] = headline(str(error))
        return rows, uncounted

    def _added_by(self, name: str, stacks: Sequence[Stack]) -> Counter[str]:
        """A fixture may need others under it: those of a scenario, or else the probe's, or none."""
        below = next((stack[: stack.index(name)] for stack in stacks if name in stack), stacks[0])
        try:
            return self._rows((*below, name)) - self._rows(below)
        except CouldNotTell as error:
            try:
                return self._rows((name,))
            except CouldNotTell:
                raise error from None

    def _rows(self, stack: Stack) -> Counter[str]:
        if stack not in self._loaded:
            setup = Setup(self._setup.settings, self._setup.project)
            for name in stack:
                setup.plan.use_fixture(name)
            with closing(Server(setup)) as server:  # laid out, and never started
                rows = server.database.rows(self._table.name) if server.database else []
            self._loaded[stack] = Counter(self._table.effects_in(rows))
        return self._loaded[stack]
