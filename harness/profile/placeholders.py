"""`{name}` in a profile's strings and templates."""

import os
import re
from collections.abc import Mapping

from harness.errors import CouldNotTell, did_you_mean

# `{{name}}` is a literal `{name}`, and `${NAME}` belongs to the shell.
_PLACEHOLDER = re.compile(r"\{\{([A-Za-z_][\w.]*)\}\}|(?<!\$)\{([A-Za-z_][\w.]*)\}")
_ENVIRONMENT = "env."


def fill(template: str, values: Mapping[str, object], *, keep_unknown: bool = False) -> str:
    """Replace each placeholder in one pass, so that a value holding `{port}` stays as it is.

    `keep_unknown` is for files in languages that have braces of their own.
    """

    def replace(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped:
            return match[0] if keep_unknown and escaped not in values else f"{{{escaped}}}"
        if name in values:
            return str(values[name])
        if name.startswith(_ENVIRONMENT):
            return _from_environment(name.removeprefix(_ENVIRONMENT))
        if keep_unknown:
            return match[0]
        raise CouldNotTell(
            f'The profile uses {{{name}}} in "{template}", and there is no such placeholder.'
            f"{did_you_mean(name, values)} For literal braces, write {{{{{name}}}}}."
        )

    return _PLACEHOLDER.sub(replace, template)


def fill_one(template: str, name: str, text: str) -> str:
    return _PLACEHOLDER.sub(lambda match: text if match[2] == name else match[0], template)


def _from_environment(variable: str) -> str:
    if variable not in os.environ:
        raise CouldNotTell(f"The profile needs the environment variable {variable}, which is not set.")
    return os.environ[variable]
