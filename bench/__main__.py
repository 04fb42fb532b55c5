"""Usage: python -m bench [PART ...]"""

import argparse
import compileall
import importlib
import sys

from bench.measuring import ROOT

PARTS = (
    "scenario",
    "turns",
    "runtimes",
    "faketime",
    "scale",
    "container",
    "evennia",
    "tbamud",
    "census",
    "explore",
    "overhead",
    "setup",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    for package in ("harness", "refserver"):
        compileall.compile_dir(ROOT / package, quiet=1)  # as an installed wheel has them
    missed = 0
    for part in chosen:
        print(f"\n== {part}", flush=True)
        for target in importlib.import_module(f"bench.{part}").measure():
            print(target, flush=True)
            missed += not target.met
    return 1 if missed else 0


sys.exit(main())
