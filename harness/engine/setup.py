"""All that is decided before a server starts."""

import os
from collections.abc import Hashable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from harness import names
from harness.engine.evidence import Timings
from harness.engine.secrets import Secrets
from harness.engine.settings import Settings
from harness.errors import CouldNotTell
from harness.profile import Profile, fill, load_profile
from harness.seeding import Plan

_NAME_VARIABLE = "MUD_HARNESS_NAME"
_PASSWORD_VARIABLE = "MUD_HARNESS_PASSWORD"
_YEARS = range(1971, 2181)  # With 73 years of game time, nanoseconds still fit in 64 bits.


class Setup:
    def __init__(self, settings: Settings, project: Path) -> None:
        self.settings = settings
        self.project = project = project.resolve()
        self.profile = cached_profile(settings.profile, project)
        self.stepped = settings.stepped()
        self.plan = Plan(self.profile, project / "fixtures")
        self.password = os.environ.get(_PASSWORD_VARIABLE) or fill(self.profile.login.password, {})
        self.name = os.environ.get(_NAME_VARIABLE)  # who "I" am where no step says
        self.secrets = Secrets()
        self.secrets.add(self.password)
        self.changed_settings: dict[str, str] = {}
        self.server_env: dict[str, str] = {}  # what a tool adds to the stepped server's environment
        self.working_on = "start"  # the part of the profile that a failure to start is about

    def change_setting(self, name: str, value: str) -> None:
        name = names.find(name, self.profile.server.settings, "server setting")
        if name == self.profile.turn.setting and not _is_positive(value):
            raise CouldNotTell(f'{name} is the length of a round, so it must be above 0, not "{value}".')
        self.changed_settings[name] = value

    def set_date(self, date: datetime | str) -> None:
        """One with no offset is in the server's time zone."""
        try:
            parsed = datetime.fromisoformat(date.strip()) if isinstance(date, str) else date
        except ValueError:
            raise CouldNotTell(f'"{date}" is not a date such as "2031-12-31 23:59".') from None
        if parsed.year not in _YEARS:
            raise CouldNotTell(
                f"The date must be in the years {_YEARS[0]} to {_YEARS[-1]}, not {parsed.year}."
            )
        if parsed.tzinfo is None:
            zone = self.profile.server.env.get("TZ")
            try:
                parsed = parsed.replace(tzinfo=ZoneInfo(zone) if zone else UTC)
            except (LookupError, ValueError):
                raise CouldNotTell(
                    f'TZ is "{zone}", so give the date an offset, as in "{date}+01:00".'
                ) from None
        self.plan.date = parsed.astimezone(UTC)

    def _server_settings(self) -> dict[str, str]:
        turn = self.profile.turn
        settings = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in self.profile.server.settings.items()
        }
        if turn.setting and turn.setting not in settings:
            raise CouldNotTell(f'turn.setting names "{turn.setting}", which is not in server.settings.')
        if turn.setting and turn.real_seconds and not self.stepped and self.settings.runtime != "attach":
            settings[turn.setting] = f"{turn.real_seconds * turn.setting_scale:g}"
        return settings | self.changed_settings

    def values(self) -> dict[str, str]:
        """The placeholders that do not depend on where the server runs."""
        settings = {f"setting.{name}": value for name, value in self._server_settings().items()}
        return {"password": self.password, "seed": str(self.settings.seed), **settings}

    def timings(self) -> Timings:
        turn = self.profile.turn
        seconds = turn.seconds
        if turn.setting:
            length = self._server_settings()[turn.setting]
            if length != str(self.profile.server.settings[turn.setting]):
                seconds = float(length) / turn.setting_scale
        return Timings.of(turn, seconds, stepped=self.stepped)

    def world(self) -> Hashable:
        """All that the server starts from, but its characters."""
        plan = self.plan
        return (
            self.settings,
            repr((plan.fixtures, plan.rows, plan.date)),
            tuple(sorted(self.changed_settings.items())),
        )

    def starts_like(self, other: "Setup") -> bool:
        return self.world() == other.world() and self.plan.everybody == other.plan.everybody

    def character_name(self, name: str) -> str:
        return fill(self.profile.seeding.character_name, {"name": name})


def cached_profile(name: str, project: Path) -> Profile:
    """Parsing takes as long as several turns, so it is done again only for files that changed."""
    profile, stamps = _load(name, project)
    if stamps != _stamps(profile):
        _load.cache_clear()
        profile, _ = _load(name, project)
    return profile


@cache
def _load(name: str, project: Path) -> tuple[Profile, list[tuple[int, int] | None]]:
    profile = load_profile(name, project if (project / name).is_file() else None)
    return profile, _stamps(profile)


def _stamps(profile: Profile) -> list[tuple[int, int] | None]:
    stats = [path.stat() if path.exists() else None for path in profile.files]
    return [(stat.st_mtime_ns, stat.st_size) if stat else None for stat in stats]


def _is_positive(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal() and float(text) > 0
