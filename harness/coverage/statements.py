"""A script for the server's own Python, whose syntax may be newer: asks coverage.py which lines can run.

Its argument is the folder that holds coverage.py. It reads paths and writes its findings, both as JSON.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from typing import Any


def functions_in(node: ast.AST, prefix: str, code: set[int]) -> Iterator[tuple[int, str, int]]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield from functions_in(child, prefix, code)
            continue
        # The line of a `def` runs at import, so a body on that line tells nothing.
        body = code & {*range(max(child.body[0].lineno, child.lineno + 1), (child.end_lineno or 0) + 1)}
        if body and not isinstance(child, ast.ClassDef):
            yield child.lineno, prefix + child.name, min(body)
        yield from functions_in(child, f"{prefix}{child.name}.", code)


def analyse(paths: list[str]) -> Iterator[tuple[str, Any]]:
    from coverage import Coverage, CoverageException
    from coverage.python import PythonFileReporter

    settings = Coverage(data_file=None, config_file=False)
    settings.load()  # Early versions set themselves up only now.
    for path in paths:
        try:
            reporter = PythonFileReporter(path, settings)
            code, text = reporter.lines(), reporter.source()
            functions = list(functions_in(ast.parse(text), "", code))
        except (CoverageException, SyntaxError, ValueError):
            yield path, None
            continue
        starts = [min(reporter.translate_lines([line])) for line in range(text.count("\n") + 2)]
        yield path, {"code": sorted(code), "functions": functions, "starts": starts}


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    json.dump(dict(analyse(json.load(sys.stdin))), sys.stdout)
