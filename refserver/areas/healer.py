"""The healer: menus that are rows of MenuStep. Steps communicate only through marks in the database."""

from __future__ import annotations

import re

from refserver.frame import CLEAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.character import Character
    from refserver.database import Database, Row
    from refserver.session import Dialogue

CLEAN_UP = "clear marks"
DIM, PLAIN = "\x1b[2m", "\x1b[0m"
PARAMETER = re.compile(r":(player|answer)\b")
LONGEST_TEXT = 40


class Step:
    COLUMNS = "step, dialog, heading, queryBefore, details, statementAfter, refusal, backTo"

    def __init__(self, row: Row) -> None:
        self.number: int = row[0]
        self.dialog: str = row[1]  # single, multi, text, yesno, or none for a step that asks nothing.
        self.heading: str | None = row[2]
        self.query: str | None = row[3]  # For single and multi, its columns begin: pk, label, available.
        self.details: str | None = row[4]
        self.statement: str | None = row[5]
        self.refusal: str | None = row[6]  # Said if the query finds no row. The menu then goes back, or ends.
        self.back_to: int | None = row[7]


class Cancelled(Exception):
    """Carries what the player is told."""


class Healer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._busy = False
        self._clear_marks()  # A killed server may have left some.

    def visit(self, character: Character, menu: str) -> Dialogue[None]:
        steps = self._steps(menu)
        if not steps or self._busy:
            character.tell("The healer is busy with somebody else." if steps else "The healer is away.")
            return
        self._busy = True  # Marks belong to no player, so there can be only one customer at a time.
        finished = False
        try:
            yield from self._walk(character, steps)
            finished = True
        except Cancelled as reason:
            character.tell(str(reason))
        finally:
            self._busy = False
            if finished:
                self._clear_marks()
            else:
                self.cancel()

    def cancel(self) -> None:
        self._clear_marks()

    def _walk(self, character: Character, steps: list[Step]) -> Dialogue[None]:
        positions = {step.number: position for position, step in enumerate(steps)}
        position, notice = 0, ""
        while position < len(steps):
            step = steps[position]
            rows = self._query(step.query, character) if step.query else [()]
            if rows:
                yield from self._perform(character, step, rows, notice)
                position += 1
                notice = notice if step.dialog == "none" else ""
            elif step.back_to is not None:
                position, notice = positions[step.back_to], step.refusal or ""
            else:
                raise Cancelled(step.refusal or "There is nothing to choose.")

    def _perform(self, character: Character, step: Step, rows: list[Row], notice: str) -> Dialogue[None]:
        heading = (step.heading or "").format(*rows[0])
        answers: list[object] = [None]
        if step.dialog != "none":
            character.session.clear_screen()
            character.session.say(*filter(None, (notice, heading)))
            answers = yield from _ask(step, rows)
        elif heading:
            character.tell(heading)
        if step.statement:
            for answer in answers:
                self._database.execute(*_bind(step.statement, player=character.id, answer=answer))

    def _query(self, sql: str, character: Character) -> list[Row]:
        return self._database.query(*_bind(sql, player=character.id))

    def _steps(self, menu: str) -> list[Step]:
        rows = self._database.query(f"SELECT {Step.COLUMNS} FROM MenuStep WHERE menu = ? ORDER BY step", menu)
        return [Step(row) for row in rows]

    def _clear_marks(self) -> None:
        for step in self._steps(CLEAN_UP):
            if step.statement:
                self._database.execute(step.statement)


def _bind(sql: str, **values: object) -> tuple[str, *tuple[object, ...]]:
    return PARAMETER.sub("?", sql), *(values[name] for name in PARAMETER.findall(sql))


def _ask(step: Step, rows: list[Row]) -> Dialogue[list[object]]:
    """Returns the answers, for each of which the step's statement runs."""
    if step.dialog == "text":
        return [(yield from _read("Answer: "))[:LONGEST_TEXT]]
    if step.dialog == "yesno":
        answer = ""
        while answer not in ("y", "yes", "n", "no"):
            answer = (yield from _read("Confirm (y/n): ")).lower()
        if answer.startswith("n"):
            raise Cancelled("Cancelled.")
        return [None]
    menu = "".join(f"{_row_text(step, number, row)}\r\n" for number, row in enumerate(rows, 1)) + "Choose: "
    complaint = ""
    while True:
        numbers = list(dict.fromkeys((yield from _read(complaint + menu)).split()))
        complaint = _complaint(step, rows, numbers)
        if not complaint:
            return [rows[int(number) - 1][0] for number in numbers]


def _read(prompt: str) -> Dialogue[str]:
    answer = yield prompt
    if answer.lower() == "cancel":
        raise Cancelled("Cancelled.")
    return answer


def _row_text(step: Step, number: int, row: Row) -> str:
    _, label, available, *_ = row
    text = f"  {number}. {label}" + (f" ({step.details.format(*row)})" if step.details else "")
    return text if available else f"{DIM}{text} (unavailable){PLAIN}"


def _complaint(step: Step, rows: list[Row], numbers: list[str]) -> str:
    if step.dialog == "single" and len(numbers) > 1:
        return f"{CLEAR}Type one number, or cancel.\r\n"
    for number in numbers:
        if not number.isdecimal() or not 1 <= int(number) <= len(rows):
            return f"{CLEAR}Type a number from 1 to {len(rows)}, or cancel.\r\n"
        _, label, available, *_ = rows[int(number) - 1]
        if not available:
            return f"{CLEAR}You cannot pick {label}.\r\n"
    return ""
