"""What this process has started, and the promise that none of it outlives the process.

Each harness process has one folder, which holds its scratch folders and a lock that shows it alive,
and one clean-up process (cleanup.sh), which cleans up when the process ends, however it ends.
"""

import atexit
import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.errors import CouldNotTell

MARK_VARIABLE = "MUD_HARNESS_OWNER"
OWNER_LABEL = "mud-harness.owner"
_PREFIX = "mud-"
_LOCK = "mud-harness.lock"
_LEAST_FREE_BYTES = 64 * 1024  # A file system may refuse writes before its last block is gone.


class Resources:
    def __init__(self) -> None:
        if os.name != "posix":
            raise CouldNotTell("The harness needs Linux or macOS. On Windows, run it inside WSL.")
        self.folder = Path(tempfile.gettempdir()).resolve() / f"{_PREFIX}{os.urandom(5).hex()}"
        self.closers: list[Callable[[], None]] = []
        self._scratch_count = 0
        self._docker_is_clean = True
        # The clean-up process comes first, so that there is no moment at which the folder is unguarded.
        reading, self.lifeline = os.pipe()
        self._cleanup = _start_cleanup(self.folder, reading)
        os.close(reading)
        try:
            self.folder.mkdir(mode=0o700)
            self._lock = _locked_file(self.folder / _LOCK)
        except OSError:
            os.close(self.lifeline)
            raise

    def new_folder(self) -> Path:
        self._scratch_count += 1
        # Names of one length keep the server's memory layout the same in every scenario.
        folder = self.folder / f"{self._scratch_count:06}"
        folder.mkdir()
        return folder

    def guard_docker(self) -> None:
        self._tell_cleanup(b"yes\n")

    def leave_docker_to_cleanup(self) -> None:
        """Something could not be removed, or was not there yet."""
        self._docker_is_clean = False

    def close(self) -> None:
        try:
            with contextlib.ExitStack() as stack:
                for closer in list(self.closers):
                    stack.callback(closer)
            if self._docker_is_clean:
                self._tell_cleanup(b"no\n")
            remove_tree(self.folder)
        finally:
            self.let_go()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._cleanup.wait(5)

    def let_go(self) -> None:
        os.close(self.lifeline)
        os.close(self._lock)

    def _tell_cleanup(self, line: bytes) -> None:
        with contextlib.suppress(BrokenPipeError):  # Without a clean-up process, the next run cleans up.
            os.write(self.lifeline, line)


_resources: Resources | None = None
_guard = threading.RLock()


def resources() -> Resources:
    global _resources
    with _guard:
        if _resources is None:
            with disk_errors("make a scratch folder"):
                _resources = Resources()
            _clean_up_abandoned(_resources.folder.parent)
        return _resources


def scratch_folder() -> Path:
    """A new empty folder. It is removed when this process ends, at the latest."""
    with _guard, disk_errors("make a scratch folder"):
        require_free_space(resources().folder)
        return resources().new_folder()


def scratch_root() -> Path:
    """The folder that holds them all."""
    return resources().folder


def remove_scratch_folder(path: Path) -> None:
    if not path.exists():
        return
    if not (path.parent / _LOCK).exists():
        raise CouldNotTell(f"{path} is not a scratch folder of the harness, so it stays.")
    remove_tree(path)


def close_all() -> None:
    """End every server, and remove every container and scratch folder, of this process."""
    global _resources
    with _guard:
        closing, _resources = _resources, None
    if closing:
        closing.close()


def is_abandoned(folder: Path) -> bool:
    """Whether the process that owned this folder has ended."""
    import fcntl

    try:
        with (folder / _LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return True
    except OSError:
        return False
    return True


@contextlib.contextmanager
def exclusively(lock_file: Path) -> Iterator[None]:
    """Keep other harness processes out of a piece of work."""
    import fcntl

    with lock_file.open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def disk_errors(action: str) -> Iterator[None]:
    try:
        yield
    except shutil.Error as error:  # copytree's list of (source, target, reason)
        raise CouldNotTell(f"Cannot {action}: {error.args[0][0][-1]}.") from None
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise CouldNotTell(f"Cannot {action}: {error.strerror or error}{place}.") from None


def require_free_space(folder: Path) -> None:
    """On a full disk the server's log loses lines, errors among them, and the server fails blamelessly."""
    disk = os.statvfs(folder)
    free_blocks = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
    if disk.f_blocks and free_blocks * disk.f_frsize < _LEAST_FREE_BYTES:
        raise CouldNotTell(
            f"The disk of the scratch folder is full ({folder}). Free some space, or set TMPDIR to a folder "
            "on another disk."
        )


def remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # A server may have made folders that cannot be written or entered.
        subprocess.run(["chmod", "-R", "u+rwX", folder], stderr=subprocess.DEVNULL, check=False)
        shutil.rmtree(folder, ignore_errors=True)


def _start_cleanup(folder: Path, lifeline: int) -> subprocess.Popen[bytes]:
    script = Path(__file__).with_name("cleanup.sh")
    return subprocess.Popen(
        ["/bin/sh", script, folder, f"{MARK_VARIABLE}={folder.name}", f"{OWNER_LABEL}={folder}"],
        stdin=lifeline,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={**os.environ, "PATH": os.pathsep.join([*os.get_exec_path(), os.defpath])},
        start_new_session=True,
    )


def _locked_file(path: Path) -> int:
    import fcntl

    # It gets its name only when locked, or another run could take the folder for abandoned.
    draft = path.with_suffix(".new")
    descriptor = os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    draft.rename(path)
    return descriptor


def _clean_up_abandoned(parent: Path) -> None:
    for folder in parent.glob(_PREFIX + "?" * 10):
        with contextlib.suppress(OSError):
            ours = (folder / _LOCK).stat().st_uid == os.getuid() and not folder.is_symlink()
            if ours and is_abandoned(folder):
                _start_cleanup(folder, subprocess.DEVNULL).wait()  # Its own was killed as well.


def _leave_to_parent() -> None:
    """A forked worker must neither hold up its parent's clean-up nor remove its parent's things."""
    global _resources, _guard
    _guard = threading.RLock()
    if _resources:
        _resources.let_go()
    _resources = None


atexit.register(close_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
