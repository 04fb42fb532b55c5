"""Start the server and check each part of the profile in turn."""

import argparse
from textwrap import indent

from harness.cli._options import add_settings, project_here
from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.tools.doctor import examine
from harness.tools.doctor.printing import as_toml


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fixture",
        action="append",
        default=[],
        help='a fixture to load (default: "minimal", if there is one)',
    )
    parser.add_argument("--name", help="log on to this existing account, and seed no character")
    parser.add_argument(
        "--slow", metavar="COMMAND", help="a command that takes a round or causes lag, and gets a reply"
    )
    parser.add_argument(
        "--roll", metavar="COMMAND", help="a command that rolls dice, to check that they repeat"
    )
    parser.add_argument(
        "--print-profile", action="store_true", help="only print the profile, with all that it inherits"
    )
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    project, settings = project_here(args)
    if args.print_profile:
        print(as_toml(cached_profile(Settings.parse(settings).profile, project)), end="")
        return 0
    findings = []
    for finding in examine(
        settings, project, fixtures=args.fixture, name=args.name, slow=args.slow, roll=args.roll
    ):
        findings.append(finding)
        if finding.result == "failed":
            print(f"{finding.part:14} FAILED\n\n{indent(finding.detail, '  ')}\n")
        else:
            print(f"{finding.part:14} {finding.result}: {finding.detail}", flush=True)
        if finding.advice:
            print(f"{finding.advice}\n")
        for key, value in finding.keys.items():
            section, name = key.split(".")
            change = (
                f"set:  {name} = {value}" if value else f"remove {name}, or set an inherited one to false"
            )
            print(f"  Under [{section}], {change}\n")
    if any(finding.result == "failed" for finding in findings):
        return 2
    unchecked = ", ".join(finding.part for finding in findings if finding.result == "not checked")
    print(f"\nThe profile works{f' in what was checked. Not checked: {unchecked}' if unchecked else ''}.")
    return 0
