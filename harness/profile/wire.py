"""The sections on the connection, and on where in it the vitals are."""

import re
from dataclasses import dataclass, field

from harness.profile.building import Invalid, require_positive

_SOURCES = ("pattern", "screen", "gmcp", "msdp")
_LARGEST_SCREEN = 1000


@dataclass(frozen=True)
class Connection:
    encoding: str = "utf-8"
    columns: int = 80
    rows: int = 25
    terminal: str = "ansi"
    gmcp_modules: tuple[str, ...] = ()  # asked for besides those that the vitals need
    tls: bool = False
    tls_verify: bool = True
    tls_ca: str | None = None  # a file of certificates to trust in place of the system's
    tls_name: str | None = None  # the name on the certificate, if it is not the host's

    def __post_init__(self) -> None:
        require_positive(self, "columns", "rows")
        for name in ("columns", "rows"):
            if getattr(self, name) > _LARGEST_SCREEN:
                raise Invalid(f"must be at most {_LARGEST_SCREEN}.", name)
        if not _extends_ascii(self.encoding):
            raise Invalid(
                f'must be an encoding that extends ASCII, like "utf-8" or "cp437", not "{self.encoding}".',
                "encoding",
            )
        for name in ("tls_ca", "tls_name"):
            if getattr(self, name) is not None and not self.tls:
                raise Invalid("has no effect without tls = true.", name)


@dataclass(frozen=True)
class Vitals:
    pattern: re.Pattern[str] | None = None
    screen: re.Pattern[str] | None = None
    frame_end: re.Pattern[str] | None = None  # when to read the screen, if not at turn.marker
    gmcp: dict[str, str] = field(default_factory=dict)  # vital: "Package.key"
    msdp: dict[str, str] = field(default_factory=dict)  # vital: "VARIABLE"
    poll: str | None = None  # a command that brings a reading
    only_on_change: bool = False
    delay_seconds: float = 0  # how long after a turn's end its reading may come

    def __post_init__(self) -> None:
        given = [source for source in _SOURCES if getattr(self, source)]
        if not given and (
            self.frame_end or self.poll is not None or self.only_on_change or self.delay_seconds
        ):
            raise Invalid("needs one of pattern, screen, gmcp and msdp.")
        if len(given) > 1:
            raise Invalid(f"cannot stand beside {given[0]}: a profile has one source of vitals.", given[1])
        if given and not self.names:
            raise Invalid(r"needs a named group for each vital, like (?P<hp>\d+).", given[0])
        for vital, path in self.gmcp.items():
            if "." not in path:
                raise Invalid('must name a package and a key, like "Char.Vitals.hp".', "gmcp", vital)
        if self.delay_seconds < 0:
            raise Invalid(f"must be 0 or more, not {self.delay_seconds:g}.", "delay_seconds")

    @property
    def names(self) -> tuple[str, ...]:
        pattern = self.pattern or self.screen
        return tuple(pattern.groupindex if pattern else self.gmcp or self.msdp)


def _extends_ascii(encoding: str) -> bool:
    sample = b"\x1b[0mHP: 1/2\r\n"
    try:
        return sample.decode(encoding, "replace") == sample.decode("ascii")
    except (LookupError, ValueError):
        return False
