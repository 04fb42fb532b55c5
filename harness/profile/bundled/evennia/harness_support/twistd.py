"""Twisted's runner, under whichever Python the profile names. `evennia start` would leave two daemons."""
# mypy: disable-error-code="import-not-found, no-untyped-call"

from twisted.scripts.twistd import run

run()
