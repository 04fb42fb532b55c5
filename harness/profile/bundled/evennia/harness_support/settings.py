"""The game's own settings, and on top of them what a test run needs."""
# mypy: disable-error-code="import-not-found"

import os
from pathlib import Path

from server.conf.settings import *  # noqa: F403

TELNET_ENABLED = True
TELNET_INTERFACES = [os.environ["HARNESS_TELNET_HOST"]]
TELNET_PORTS = [int(os.environ["HARNESS_TELNET_PORT"])]
LOCKDOWN_MODE = False
# The launcher and the server find a portal by this port alone, so the default could be a developer's game.
AMP_PORT = int(os.environ["HARNESS_AMP_PORT"])
AMP_HOST = AMP_INTERFACE = "127.0.0.1"

# No other listener, and no call to the outside.
WEBSERVER_ENABLED = WEBCLIENT_ENABLED = WEBSOCKET_CLIENT_ENABLED = SSL_ENABLED = SSH_ENABLED = False
GAME_INDEX_ENABLED = IRC_ENABLED = RSS_ENABLED = GRAPEVINE_ENABLED = DISCORD_ENABLED = False
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"

# Always the file in the scratch folder, whichever database the game names.
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(Path(__file__).resolve().parent.parent / "server" / "evennia.db3"),
    }
}

# Every player comes from one address, and on a stepped clock often at one instant.
LOGIN_THROTTLE_LIMIT = CREATION_THROTTLE_LIMIT = None
MAX_CONNECTION_RATE = float("inf")
MAX_COMMAND_RATE = float("inf")
IDLE_TIMEOUT = -1

# Django's usual hasher is slow by design. It stays for accounts that the game's database already has.
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
