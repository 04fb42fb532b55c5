"""Answers a server's telnet options. It never asks first, so a server that offers none hears nothing."""

import codecs
import json
import struct
from collections import Counter

from harness.profile import Profile
from harness.wire.msdp import report_request
from harness.wire.telnet import DO, DONT, IAC, MCCP2, WILL, WONT, subnegotiation

ECHO, SGA, TTYPE, END_OF_RECORD, NAWS, CHARSET, MSDP, GMCP = 1, 3, 24, 25, 31, 42, 69, 201

_IS, _SEND = b"\0", b"\1"
_REQUEST, _ACCEPTED, _REJECTED = b"\1", b"\2", b"\3"
_TRANSLATION_TABLE = b"[TTABLE]"
_AGREE = {WILL: DO, DO: WILL}
_REFUSE = {WILL: DONT, DO: WONT}
_WITHDRAWS = {WONT: WILL, DONT: DO}
# After a copyover a server asks for these again. Some offer nothing else until TTYPE is answered.
_RENEWABLE = {(WILL, GMCP), (WILL, MSDP), (DO, TTYPE)}
# Of one option, until the player types or a turn begins. A server may answer each refusal by asking again.
_MOST_REFUSALS = 100


class Negotiator:
    def __init__(self, profile: Profile) -> None:
        self._settings = profile.connection
        self._vitals = profile.vitals
        self._welcome = {
            WILL: {ECHO, SGA, END_OF_RECORD, CHARSET, MCCP2, GMCP, *([MSDP] if self._vitals.msdp else [])},
            DO: {SGA, TTYPE, END_OF_RECORD, NAWS, CHARSET},
        }
        self._answered: set[tuple[int, int]] = set()
        self._renewable: set[tuple[int, int]] = set()
        self._refusals: Counter[tuple[int, int]] = Counter()

    def allow_renewals(self) -> None:
        """Answer one more repeat of each. Sooner, a repeat may be the server's reply to our own answer."""
        self._renewable = set(_RENEWABLE)
        self._refusals.clear()

    def has_answered(self, verb: int, option: int) -> bool:
        return (verb, option) in self._answered

    def answer(self, verb: int, option: int) -> bytes:
        """As RFC 1143 has it, but for renewals and the limit on refusals. No exchange can loop."""
        request = _WITHDRAWS.get(verb, verb)
        answered = self.has_answered(request, option)
        if verb in _WITHDRAWS:
            if not answered:
                return b""
            self._answered.remove((request, option))
            return bytes([IAC, _REFUSE[request], option])
        if option not in self._welcome[request]:
            self._refusals[request, option] += 1
            due = self._refusals[request, option] <= _MOST_REFUSALS
            return bytes([IAC, _REFUSE[request], option]) if due else b""
        if answered and (request, option) not in self._renewable:
            return b""
        self._renewable.discard((request, option))
        self._answered.add((request, option))
        openings = (subnegotiation(option, payload) for payload in self._openings(option))
        return bytes([IAC, _AGREE[request], option]) + b"".join(openings)

    def answer_subnegotiation(self, option: int, payload: bytes) -> bytes:
        if (DO, option) not in self._answered and (WILL, option) not in self._answered:
            return b""
        if option == TTYPE and payload == _SEND:
            return subnegotiation(TTYPE, _IS + self._settings.terminal.encode())
        if option == CHARSET and payload.startswith(_REQUEST):
            return subnegotiation(CHARSET, self._choose_charset(payload[1:]))
        return b""

    def _openings(self, option: int) -> list[bytes]:
        if option == NAWS:
            return [struct.pack(">HH", self._settings.columns, self._settings.rows)]
        if option == MSDP:
            return [report_request(path.partition(".")[0] for path in self._vitals.msdp.values())]
        if option == GMCP:
            needed = (path.partition(".")[0] for path in self._vitals.gmcp.values())
            modules = dict.fromkeys([*needed, *self._settings.gmcp_modules])
            supports = json.dumps([module if " " in module else f"{module} 1" for module in modules])
            hello = b'Core.Hello {"client": "mud-harness", "version": "1"}'
            return [hello, f"Core.Supports.Set {supports}".encode()] if modules else []
        return []

    def _choose_charset(self, offer: bytes) -> bytes:
        if offer.startswith(_TRANSLATION_TABLE):
            offer = offer[len(_TRANSLATION_TABLE) + 1 :]  # and its version byte
        wanted = codecs.lookup(self._settings.encoding).name
        # Looking up an unknown name is slow, and no real server offers this many.
        for name in offer[1:].split(offer[:1] or b" ")[:100]:
            try:
                if codecs.lookup(name.decode("ascii")).name == wanted:
                    return _ACCEPTED + name
            except (LookupError, ValueError):
                continue
        return _REJECTED
