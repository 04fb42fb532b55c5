"""Config files with placeholders, written into the scratch folder before each start."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from harness.errors import CouldNotTell, did_you_mean
from harness.profile import fill
from harness.profile.server import Server
from harness.runtime.interface import Setup
from harness.textfiles import decode_file

# Other braces may belong to the file's own language, but these can only be a slip.
_SURELY_OURS = re.compile(r"(?<![{$])\{((?:setting|port)\.[\w.]+)\}")
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), "true"),
    **dict.fromkeys(("false", "no", "off", "0"), "false"),
}


def with_settings(server: Server, values: Mapping[str, str]) -> dict[str, str]:
    """`values`, with the default of each setting that it lacks, and booleans as true and false."""
    complete = dict(values)
    for name, default in server.settings.items():
        text = str(complete.get(f"setting.{name}", default))
        if isinstance(default, bool):
            if text.lower() not in _BOOLEANS:
                raise CouldNotTell(f'The server setting "{name}" must be true or false, not "{text}".')
            text = _BOOLEANS[text.lower()]
        complete[f"setting.{name}"] = text
    return complete


def write_templates(setup: Setup, values: Mapping[str, str]) -> None:
    server = setup.profile.server
    booleans = [f"setting.{name}" for name, value in server.settings.items() if isinstance(value, bool)]
    for place, source in server.templates.items():
        target = place_in(setup, place, values)
        in_python = {name: values[name].title() for name in booleans} if target.suffix == ".py" else {}
        _write(setup.local_path(source, values), target, {**values, **in_python})


def place_in(setup: Setup, place: str, values: Mapping[str, str]) -> Path:
    target = setup.workdir / fill(place, {**values, **setup.local_values()})
    if not target.resolve().is_relative_to(setup.workdir.resolve()):
        raise CouldNotTell(f'The profile would write "{place}", which is outside the scratch folder.')
    return target


def _write(source: Path, target: Path, values: Mapping[str, str]) -> None:
    template = decode_file(source)
    for name in _SURELY_OURS.findall(template.text):
        if name not in values:
            raise CouldNotTell(
                f"{source} uses {{{name}}}, and there is no such placeholder.{did_you_mean(name, values)}"
            )
    try:
        data = template.encode(fill(template.text, values, keep_unknown=True))
    except UnicodeEncodeError as error:
        wanted = error.object[error.start : error.end]
        raise CouldNotTell(f'{source} is in {template.encoding}, which has no "{wanted}".') from None
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # A copied file may be read-only.
    target.write_bytes(data)
    shutil.copymode(source, target)
