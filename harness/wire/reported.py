"""Vitals that a server reports beside the text, by GMCP or MSDP."""

import json
from collections.abc import Mapping

from harness.wire import msdp
from harness.wire.events import Event, Gmcp, reading_of


def parse_gmcp(payload: bytes) -> Gmcp:
    """Data that is not JSON stays text: servers do send bare words."""
    package, data = [*payload.decode(errors="replace").split(maxsplit=1), "", ""][:2]
    try:
        return Gmcp(package, json.loads(data) if data else None)
    except (ValueError, RecursionError):
        return Gmcp(package, data)


class ReportedVitals:
    """Merges partial updates into readings.

    A server may send each vital in a message of its own, and packets say nothing about which belong
    together. So updates gather until every vital has had one, one comes again, or `release` is called.
    """

    def __init__(self, paths: Mapping[str, str], events: list[Event]) -> None:
        self._paths = {vital: path.casefold() for vital, path in paths.items()}
        self._events = events
        self._values: dict[str, object] = {}
        self._gathered: set[str] = set()

    def take_gmcp(self, message: Gmcp) -> None:
        prefix = message.package.casefold() + "."
        in_package = {
            vital: _look_up(message.data, path.removeprefix(prefix))
            for vital, path in self._paths.items()
            if path.startswith(prefix)
        }
        if any(value is not None for value in in_package.values()):
            self._update(in_package)

    def take_msdp(self, payload: str) -> None:
        for variable, value in msdp.variables(payload):
            folded = variable.casefold()
            if update := {vital: value for vital, path in self._paths.items() if path == folded}:
                self._update(update)

    @property
    def holding(self) -> bool:
        lacks_hp = "hp" in self._paths and "hp" not in self._values
        return bool(self._gathered) and not lacks_hp

    def release(self) -> None:
        if self.holding:
            self._events.append(reading_of({vital: self._values.get(vital) for vital in self._paths}))
            self._gathered.clear()

    def _update(self, update: Mapping[str, object]) -> None:
        if not self._gathered.isdisjoint(update):
            self.release()
        self._values.update((vital, value) for vital, value in update.items() if value is not None)
        self._gathered.update(update)
        if len(self._gathered) == len(self._paths):
            self.release()


def _look_up(data: object, path: str) -> object:
    for key in path.split("."):
        if not isinstance(data, dict):
            return None
        data = next((value for name, value in data.items() if name.casefold() == key), None)
    return None if isinstance(data, dict | list) else data
