"""Keeps the sanitizers' findings where the harness reads them."""

import os
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch

_VARIABLES = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "MSAN_OPTIONS")
_LOG_PATH = re.compile(r"""log_path=(?:"([^"]*)"|'([^']*)'|([^\s:,]*))""")


def redirected(env: Mapping[str, str], directory: str, log_files: Sequence[str]) -> dict[str, str]:
    """New values for the options whose `log_path` is not among `log_files`, which are absolute globs."""
    changed = {}
    for name in _VARIABLES:
        if paths := _LOG_PATH.findall(env.get(name, "")):  # The last one counts, and gets the pid as its end.
            file = os.path.normpath(os.path.join(directory, "".join(paths[-1]) + ".12345"))  # noqa: PTH118
            if not any(fnmatch(file, os.path.normpath(glob.replace("**/", "*"))) for glob in log_files):
                changed[name] = f"{env[name]}:log_path=stderr"
    return changed
