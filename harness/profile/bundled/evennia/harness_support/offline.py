"""The game's code and database, without a running server."""
# mypy: disable-error-code="import-not-found, import-untyped"

from collections.abc import Iterator
from contextlib import contextmanager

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
