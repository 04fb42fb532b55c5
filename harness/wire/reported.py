"""Vitals that a server reports beside the text, by GMCP or MSDP."""

import json
import re
from collections.abc import Mapping

from harness.wire import msdp
from harness.wire.events import Event, Gmcp, VitalsLost, reading_of


def parse_gmcp(payload: bytes) -> Gmcp:
    """Data that is not JSON stays text: servers do send bare words."""
    text = payload.decode(errors="replace").lstrip()
    package, data = [*re.split(r"\s+|(?=[{\[])", text, maxsplit=1), ""][:2]
    try:
        return Gmcp(package, json.loads(data, strict=False) if data else None)
    except (ValueError, RecursionError):
        return Gmcp(package, data)


class ReportedVitals:
    """Merges partial updates into readings.

    A server may send each vital in a message of its own, and packets say nothing about which belong
    together. So updates gather until every vital has had one, one comes again, or `release` is called.
    """

    def __init__(self, paths: Mapping[str, str], events: list[Event]) -> None:
        self._paths = {vital: path.casefold() + "." for vital, path in paths.items()}
        self._events = events
        self._values: dict[str, object] = {}
        self._gathered: set[str] = set()

    def take(self, name: str, data: object) -> None:
        """A GMCP package or an MSDP variable. What can be read of it counts, after any loss."""
        prefix = name.casefold() + "."
        update: dict[str, object] = {}
        unreadable = False
        for vital, path in self._paths.items():
            if path.startswith(prefix):
                try:
                    update[vital] = _look_up(data, path.removeprefix(prefix).split(".")[:-1])
                except ValueError:
                    update[vital], unreadable = None, True
        if unreadable:
            self.lose(f"the server sent a {name} message that could not be read")
        if any(value is not None for value in update.values()):
            self._update(update)

    def take_msdp(self, payload: str) -> None:
        try:
            for variable, value in msdp.variables(payload):
                self.take(variable, value)
        except (ValueError, RecursionError):
            if any(path.partition(".")[0] in payload.casefold() for path in self._paths.values()):
                self.lose("the server sent a malformed MSDP message")

    def lose(self, reason: str) -> None:
        self.release()
        self._values.clear()
        self._gathered.clear()
        self._events.append(VitalsLost(reason))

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


def _look_up(data: object, keys: list[str]) -> object:
    """None if a key is left out, as in a partial update. Raises ValueError if what is there is no vital."""
    if not keys and isinstance(data, str | int | float):
        return data
    if not keys or not isinstance(data, dict):
        raise ValueError("wrong shape")
    return next((_look_up(value, keys[1:]) for key, value in data.items() if key.casefold() == keys[0]), None)
