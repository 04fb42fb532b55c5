"""The pytest plugin. docs/python-api.md describes it.

Every pytest beside the package loads this, in projects that may have a `harness` of their own. So it is
outside that package, and imports it only for a test that uses the fixture.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from harness.game import Game
    from harness.running.under_pytest.playing import Playing


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("mud-harness").addoption(
        "--mud-harness",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting for the game fixture, on top of those in behave.ini",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Listener(config))


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Iterator[Game]:
    """A harness.game.Game with the settings of behave.ini. Seed it, then call its start()."""
    yield from _playing(request.session).game_for(request.node)


def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    if not _uses_our_game(item):
        return None
    _playing(item.session).run_until_it_stands(item, nextitem)
    return True


def _uses_our_game(item: pytest.Item) -> bool:
    """A project's own fixture of that name hides ours, unless it asks for it."""
    info = getattr(item, "_fixtureinfo", None)
    for definition in reversed(info.name2fixturedefs.get("game", ()) if info else ()):
        if definition.func.__module__ == __name__:
            return True
        if "game" not in definition.argnames:
            break
    return False


def _playing(session: pytest.Session) -> Playing:
    from harness.running.under_pytest.playing import Playing

    plugins, name = session.config.pluginmanager, "mud-harness-playing"
    if not isinstance(playing := plugins.get_plugin(name), Playing):
        playing = Playing(session.config, expects_many=sum(map(_uses_our_game, session.items)) > 1)
        plugins.register(playing, name)
    return playing


class _Listener:
    """Under pytest-xdist, reports are all that the main process sees of the fixture."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._failed: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(self._config, "workerinput"):
            return
        if report.failed:
            self._failed.add(report.nodeid)
        if played := vars(report).pop("mud_harness", None):
            from harness.running.under_pytest.reporting import reporting_of

            reporting_of(self._config).add(played, pytest_failed_it=report.nodeid in self._failed)
