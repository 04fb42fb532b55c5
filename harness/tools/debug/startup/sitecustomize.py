"""Makes debugpy listen in a server whose time is frozen. It does nothing until the harness sends a signal.

debugpy's threads need real time, so they are excused from the clock. A thread at a breakpoint sleeps like an
idle one, so it takes a name by which the sidecar knows that time must not move.
"""

from __future__ import annotations

import builtins
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

LOAD_SIGNAL = 53
# clock/native/sidecar/threads.c knows these.
OWN_THREAD, HELD_THREAD = "debugger-own", "debugger-held"
_SET_NAME, _GET_NAME = 15, 16  # of prctl
_USUAL_PORTS = range(5678, 5698)
_this_thread = threading.local()


def answer_file(folder: Path, pid: int) -> Path:
    return folder / f"debugpy-{pid}"


def _await_signal(folder: Path) -> None:
    """In a thread, as a handler would wake the game's loop, and some games take any signal for SIGTERM."""

    def wait_and_load() -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # The others are for the game.
        signal.sigwait([LOAD_SIGNAL])
        _load(answer_file(folder, os.getpid()))

    signal.pthread_sigmask(signal.SIG_BLOCK, [LOAD_SIGNAL])
    threading.Thread(target=_as(OWN_THREAD, wait_and_load), name=OWN_THREAD, daemon=True).start()


def _load(file: Path) -> None:
    if "random" not in sys.modules:
        _keep_random_for_the_game()
    try:
        answer = str(_as(HELD_THREAD, _listen)())
    except Exception as error:
        is_missing = isinstance(error, ModuleNotFoundError) and error.name == "debugpy"
        answer = (
            f"it is not installed. Run: {sys.executable} -m pip install debugpy"
            if is_missing
            else repr(error)
        )
    part = file.with_suffix(".part")
    part.write_text(answer, "utf-8")
    part.rename(file)


def _keep_random_for_the_game() -> None:
    """debugpy may import it at any time, which seeds it off the clock. The game's import must seed anew."""
    usual = builtins.__import__
    is_the_games = False

    def import_afresh(name: str, *arguments: Any, **keywords: Any) -> Any:
        nonlocal is_the_games
        if name == "random" and not is_the_games and not getattr(_this_thread, "excused", False):
            is_the_games = True
            sys.modules.pop(name, None)
        return usual(name, *arguments, **keywords)

    builtins.__import__ = import_afresh


def _listen() -> int:
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # Its warning would go to the game's log.
    import debugpy
    import debugpy.server  # It makes the next three importable.
    from _pydevd_bundle import pydevd_vars  # type: ignore[import-not-found]
    from _pydevd_bundle.pydevd_daemon_thread import PyDBDaemonThread  # type: ignore[import-not-found]
    from pydevd import PyDB  # type: ignore[import-not-found]

    start = PyDBDaemonThread.start

    def start_as_own(thread: Any) -> None:
        thread.run = _as(OWN_THREAD, thread.run)
        start(thread)

    PyDBDaemonThread.start = start_as_own
    PyDB.do_wait_suspend = _as(HELD_THREAD, PyDB.do_wait_suspend)
    PyDB.dispose_and_kill_all_pydevd_threads = _as(HELD_THREAD, PyDB.dispose_and_kill_all_pydevd_threads)
    # What the person evaluates sees game time.
    pydevd_vars.evaluate_expression = _as(HELD_THREAD, pydevd_vars.evaluate_expression, excused=False)
    # An adapter of its own would be one more process of the server.
    port = _free_port()
    debugpy.listen(("127.0.0.1", port), in_process_debug_adapter=True)
    return port


def _free_port() -> int:
    """debugpy's usual one if possible, so that an editor's configuration lasts."""
    import socket

    for port in [*_USUAL_PORTS, 0]:
        try:
            with socket.create_server(("127.0.0.1", port)) as probe:
                return int(probe.getsockname()[1])
        except OSError:
            continue
    raise OSError("No port is free.")


def _as(name: str, function: Callable[..., Any], *, excused: bool = True) -> Callable[..., Any]:
    """The function, run under that thread name."""
    import ctypes

    process = ctypes.PyDLL(None)
    prctl, excuse = process.prctl, process.mud_harness_excuse_thread

    def named(*arguments: Any, **keywords: Any) -> Any:
        before = ctypes.create_string_buffer(16)
        prctl(_GET_NAME, before)
        prctl(_SET_NAME, name.encode())
        was_excused, _this_thread.excused = getattr(_this_thread, "excused", False), excused
        excuse(excused)
        try:
            return function(*arguments, **keywords)
        finally:
            _this_thread.excused = was_excused
            excuse(was_excused)
            prctl(_SET_NAME, before)

    return named


def _run_the_next_of_this_name() -> None:
    sys.path[:] = [folder for folder in sys.path if folder != str(Path(__file__).parent)]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        sys.modules[__name__] = this
        if error.name != __name__:
            raise


if __name__ == "sitecustomize":
    with suppress(KeyError, ImportError, AttributeError):  # It is not under the clock, or has no ctypes.
        _folder = Path(os.environ["MUD_HARNESS_CLOCK"]).parent
        _await_signal(_folder)
        os.register_at_fork(after_in_child=lambda: _await_signal(_folder))
    _run_the_next_of_this_name()
