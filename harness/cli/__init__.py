"""The `mud-harness` command. Each subcommand is the module of its name, with `configure` and `run`."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from types import ModuleType

from harness.errors import CouldNotTell, NotPassed, did_you_mean

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits 0 for passed, 1 for failed and 2 for could not tell."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments:
        _parser("").print_help(sys.stderr)
        return 2
    if arguments[0] not in _names() and not arguments[0].startswith("-"):
        print(f'There is no command "{arguments[0]}".{did_you_mean(arguments[0], _names())}', file=sys.stderr)
        return 2
    args = _parser(arguments[0]).parse_args(arguments)
    try:
        return int(args.module.run(args))
    except NotPassed as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, CouldNotTell) else 1
    except SystemExit as leaving:
        print(f"The project's code called sys.exit({leaving.code!r}) before the run's end.", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 2
    except OSError as error:
        print(f"The system refused the harness: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return _INTERRUPTED


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mud-harness",
        description="Acceptance tests for telnet game servers, on a stepped clock.",
        epilog="Begin with `mud-harness init DIR`. Each command has its own --help. "
        "The exit status is 0 for passed, 1 for failed and 2 for could not tell.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = _names()
    if chosen not in names:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"mud-harness {version('mud-harness')}")
    # Importing every command is slow, and only the help needs them all.
    for name in [chosen] if chosen in names else names:
        module = _command(name)
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        command.set_defaults(module=module)
        module.configure(command)
    return parser


def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def _command(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
