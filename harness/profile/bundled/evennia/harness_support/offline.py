"""The game's code and database, without a running server."""
# mypy: disable-error-code="import-not-found, import-untyped"

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

import django
import evennia
from twisted.logger import LogLevel, formatEvent, globalLogPublisher


@contextmanager
def loaded_game() -> Iterator[None]:
    errors: list[str] = []

    def note(event: dict[str, object]) -> None:
        if event["log_level"] in (LogLevel.error, LogLevel.critical):
            errors.append(formatEvent(event))

    django.setup()
    evennia._init()
    gc.freeze()  # Searching all that for garbage, at the exit too, would take longer than seeding.
    # Evennia logs an exception in a game's hook, and goes on with half a character.
    globalLogPublisher.addObserver(note)  # type: ignore[arg-type]
    tickers = evennia.TICKER_HANDLER
    tickers.restore()  # or the next save would drop them
    try:
        yield
    finally:
        if errors:
            raise SystemExit("\n".join(errors))
    # A running ticker is saved with the real time that it has left, which differs in every run.
    tickers.ticker_pool.stop()
    tickers.save()
    _pause_scripts()


def _pause_scripts() -> None:
    """As a shutdown does. The server starts only the timers that were paused."""
    for script in evennia.ScriptDB.get_all_cached_instances():
        if script.id and script.ndb._task and script.ndb._task.running:
            script._pause_task(auto_pause=True)
            script.db._paused_time = script.interval


def unknown(kind: str, name: str, known: Iterable[str]) -> SystemExit:
    names = sorted(set(known))
    if close := get_close_matches(name, names, n=1):
        hint = f'Did you mean "{close[0]}"?'
    else:
        hint = f"It has: {', '.join(names[:30]) or 'none'}{', ...' if names[30:] else '.'}"
    return SystemExit(f'The game has no {kind} "{name}". {hint}')
