"""What mud_harness_behave.pth does when behave starts. The project may have its own "harness"."""

import sys
from importlib.util import find_spec
from pathlib import Path


def install() -> None:
    found = find_spec("harness")
    if found and found.origin and Path(found.origin).with_name("gherkin").joinpath("behave_ini.py").is_file():
        from harness.gherkin import behave_ini

        behave_ini.install()
        # behave has yet to put the project's own folders on the path.
        for name in [name for name in sys.modules if name.partition(".")[0] == "harness"]:
            del sys.modules[name]
