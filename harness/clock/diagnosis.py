"""The sidecar's findings in words, each with its way out."""

from harness.clock.sidecar import Busy, Idle, Refusal
from harness.errors import CouldNotTell, Failed

_TRACING = "could not be traced. That needs x86-64, and a host that allows ptrace and seccomp"
REACH_PROBLEMS = {
    "static": (f"is statically linked, and {_TRACING}", "Link it dynamically"),
    "go": (f"makes its own system calls, as Go programs do, and {_TRACING}", "Allow those"),
    "32-bit": ("is a 32-bit program", "Build it for 64 bits"),
    "setuid": ("is set-user-ID or set-group-ID, so LD_PRELOAD is ignored", "Clear that bit on a test copy"),
    "environment": (
        "was started without the clock's environment",
        "Make its launcher pass on LD_PRELOAD and MUD_HARNESS_CLOCK (env -i, sudo and su drop them)",
    ),
    "raw-calls": (
        "makes its own system calls, and so bypasses the clock's library",
        "Link it statically, so that it is traced",
    ),
    "unstepped": (
        "waits in real time, by a use of {detail} that the clock cannot step",
        "Make it use a wait that the clock steps",
    ),
    "not-loaded": (
        "did not load the clock's library, or could not open the clock's state file",
        "Check that it keeps LD_PRELOAD, can read the scenario's folder, and has musl or glibc 2.28 or later",
    ),
}

LASTING_PROBLEMS = {
    "overflow": "The server has more than the stepped clock can follow: 1,024 processes, 1,024 outgoing "
    "connections or 4,096 timers and timed waits at once. Make its pools smaller, or use clock=real.",
    "signal-refused": "The stepped clock may not signal the server, which runs as another user. "
    "Run it as the user that starts it, or use clock=real.",
    "no-unix-diag": "The server reaches its database by a Unix socket, and to follow that the stepped clock "
    "needs a kernel with CONFIG_UNIX_DIAG, which this one lacks. Connect by TCP, or use clock=real.",
}


class Hang(Failed):
    """The server spins or is stuck, and lives on."""


def out_of_reach(kind: str, process: str, detail: str = "") -> Refusal:
    reason, way_out = REACH_PROBLEMS[kind]
    reason = reason.format(detail=detail)
    return Refusal(f"The clock is out of reach: {process} {reason}. {way_out}, or use clock=real.")


def raise_if_lasting(report: Busy) -> None:
    if report.kind in REACH_PROBLEMS:
        raise out_of_reach(report.kind, report.process, report.detail)
    if report.kind in LASTING_PROBLEMS:
        raise Refusal(LASTING_PROBLEMS[report.kind])


def watchdog_error(report: Idle | Busy, seconds: float) -> Failed | CouldNotTell:
    span = f"{seconds:g} s of real time"
    if isinstance(report, Idle):
        if report.next_due <= report.now:
            return Hang(f"The server spins: for {span} it kept setting timers that were due at once.")
        return CouldNotTell(
            f"For {span} the bytes that the players sent and read did not match those on the server's game "
            "port. Check that the profile connects to the port that the server itself listens on."
        )
    if report.kind == "absent":
        return out_of_reach("not-loaded", "the server")
    if report.kind == "real-wait":
        return out_of_reach("unstepped", report.process, report.detail)
    if report.kind == "awaiting":
        service = f"the service on port {report.port}" if report.port else "an outside service"
        return CouldNotTell(
            f"Game time stood still for {span} while {report.process} waited for a reply from {service}. "
            "Check that the database is up and not held by a lock."
        )
    if report.kind == "stuck":
        return Hang(f"The server is stuck: {report.process} was stopped or blocked in the kernel for {span}.")
    return Hang(
        f"The server spins: {report.process} ran for {span} without waiting for anything. "
        "If one thread does that on purpose while others play on, use clock=real."
    )
