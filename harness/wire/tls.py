"""TLS in memory, so that nothing waits for the server and every byte on the socket can be counted."""

import ssl
from functools import cache

from harness.errors import CouldNotTell
from harness.profile import Profile, fill


class Tls:
    def __init__(self, host: str, profile: Profile) -> None:
        settings = profile.connection
        authority = settings.tls_ca and fill(settings.tls_ca, profile.folders)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        try:
            self._tls = _context(settings.tls_verify, authority).wrap_bio(
                self._incoming, self._outgoing, server_hostname=settings.tls_name or host
            )
        except ValueError as error:
            raise CouldNotTell(f"connection.tls_name is not a host name: {error}.") from None
        self._unsent = b""  # until the handshake is done
        self.established = False
        self.ended = False

    def encrypt(self, data: bytes) -> bytes:
        """All that is due on the socket: the handshake's next part, then `data` as soon as it can go."""
        self._unsent += data
        if self._shake_hands() and self._unsent and not self.ended:
            self._tls.write(self._unsent)
            self._unsent = b""
        return self._outgoing.read()

    def decrypt(self, data: bytes) -> bytes:
        self._incoming.write(data)
        plain = bytearray()
        while self._shake_hands() and not self.ended:
            try:
                record = self._tls.read(64 * 1024)
            except ssl.SSLWantReadError:
                break
            except ssl.SSLZeroReturnError:
                record = b""
            except ssl.SSLError as error:
                raise CouldNotTell(f"The TLS connection broke: {error.reason}.") from None
            plain += record
            self.ended = not record
        return bytes(plain)

    def _shake_hands(self) -> bool:
        if not self.established:
            try:
                self._tls.do_handshake()
            except ssl.SSLWantReadError:
                return False
            except ssl.SSLCertVerificationError as error:
                raise CouldNotTell(
                    f"The server's TLS certificate was refused: {error.verify_message.rstrip('.')}. Set "
                    "connection.tls_ca to a file that holds it, connection.tls_name to the name on it, "
                    "or connection.tls_verify = false."
                ) from None
            except ssl.SSLError as error:
                raise CouldNotTell(
                    f"The TLS handshake failed: {error.reason}. "
                    "If this port speaks plain telnet, set connection.tls = false."
                ) from None
            self.established = True
        return True


@cache  # Loading the system's certificates takes longer than a scenario.
def _context(verify: bool, authority: str | None) -> ssl.SSLContext:
    if not verify:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        return context
    try:
        context = ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise CouldNotTell(f"Cannot load connection.tls_ca, {authority}: {error.strerror}.") from None
    if authority:  # From 3.13 on, Python insists on extensions that a home-made authority seldom has.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
