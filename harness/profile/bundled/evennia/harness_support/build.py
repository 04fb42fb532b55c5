"""Builds the world with the game's own commands, typed by the character of account number 1."""
# mypy: disable-error-code="import-not-found, import-untyped"

import io
import random
import re
import shlex
import sys
import traceback
from importlib import import_module
from typing import Any
from unittest.mock import patch

import evennia
from django.core.management import call_command

_EXCEPTION = re.compile(r"Traceback \(most recent call last\)")
# A command has no exit status. This is how Evennia's own say that they did nothing.
_REFUSAL = re.compile(
    r"^(?:Command '.*' is not available|Could not find |More than one match for |Usage: )"
    rf"|{_EXCEPTION.pattern}|' could not load\.|seems empty of",
    re.MULTILINE,
)
# A batch file goes on after a refusal, and working ones have some: the tutorial world's does.
_BATCH = re.compile(r"Running Batch-(?:command|code) processor")


def build(lines: list[str]) -> None:
    random.seed(0)  # The result is cached, and must be the same on every machine.
    owner = evennia.AccountDB.objects.get(id=1)
    builder = evennia.ObjectDB.objects.get(id=1)
    room = builder.location
    builder.account = owner
    builder.locks.cache_lock_bypass(builder)
    builder.location = room or builder.db.prelogout_location or builder.home
    for line in lines:
        if line.startswith("evennia "):
            _run_launcher_command(*shlex.split(line)[1:])
        else:
            _type(builder, line)
    if question := builder.ndb._getinput:
        raise SystemExit(
            f"HARNESS_BUILD ends with a question. Add the answer as a line.\n{_plain(question._prompt)}"
        )
    del builder.account
    builder.location = room


def _run_launcher_command(name: str, *arguments: str) -> None:
    from evennia.server.evennia_launcher import run_custom_commands

    sys.stdin = io.StringIO("yes\n")  # for "Do you want to continue?"
    if not run_custom_commands(name, *arguments):
        call_command(name, *arguments)


def _type(builder: Any, line: str) -> None:
    replies: list[str] = []

    def note(text: Any = None, *_: Any, **__: Any) -> None:
        replies.append(_plain(text[0] if isinstance(text, tuple) else text))

    def note_exception() -> str:
        replies.append(traceback.format_exc())
        return replies[-1]

    builder.msg = builder.account.msg = note
    # `py` shows an exception only to sessions, and there are none.
    with patch("evennia.commands.default.system.traceback", wraps=traceback, format_exc=note_exception):
        if builder.ndb._getinput:
            _answer(builder, line)
        else:
            builder.execute_cmd(line)
    del builder.msg, builder.account.msg
    refusal = _EXCEPTION if any(map(_BATCH.match, replies)) else _REFUSAL
    for number, reply in enumerate(replies):
        if refusal.search(reply):
            last = "\n".join(replies[max(0, number - 2) : number + 1])
            raise SystemExit(f'The game refused "{line}", of HARNESS_BUILD:\n{last}')


def _answer(builder: Any, line: str) -> None:
    """Evennia leaves the rest of the command to the reactor, which is not running."""
    reactor: Any = import_module("twisted.internet.reactor")
    earlier = reactor.getDelayedCalls()
    builder.execute_cmd(line)
    for call in reactor.getDelayedCalls():
        if call not in earlier and call.getTime() <= reactor.seconds():
            function, arguments, options = call.func, call.args, call.kw
            call.cancel()
            function(*arguments, **options)


def _plain(text: object) -> str:
    from evennia.utils.ansi import strip_ansi  # needs the loaded game

    return str(strip_ansi(str(text or "")))
