"""Finds a profile's file, follows `extends`, and words what is wrong with it."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.errors import CouldNotTell, did_you_mean
from harness.profile.building import Invalid, Key, build
from harness.profile.placeholders import fill_one
from harness.profile.whole import Profile
from harness.textfiles import read_text

_BUNDLED = Path(__file__).parent / "bundled"
# Within each group a profile has one key, so setting one displaces those inherited.
_ALTERNATIVES = (
    ("server", {"command", "processes"}),
    ("container", {"image", "build"}),
    ("vitals", {"pattern", "screen", "gmcp", "msdp"}),
)


@dataclass(frozen=True)
class _File:
    path: Path
    data: dict[str, Any]


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def default_name() -> str:
    return read_text(_BUNDLED / "default").strip()


def load_profile(name_or_path: str | Path, relative_to: Path | None = None) -> Profile:
    """Load a bundled profile by its name, or any other by the path of its TOML file."""
    files = _with_ancestors(_locate(str(name_or_path), relative_to or Path.cwd()))
    # {dir} means the folder of the file that says it, so each ancestor gets a placeholder of its own.
    folders = {f"dir{depth or ''}": file.path.parent for depth, file in enumerate(files)}
    try:
        profile = build(Profile, _merged(files, [f"{{{name}}}" for name in folders]))
    except Invalid as error:
        path = next((file.path for file in files if _has(file.data, error.key)), files[0].path)
        raise CouldNotTell(f"{path}: {_dotted(error.key)} {error}") from None
    profile.folders.update(folders)
    profile.files.extend(file.path for file in files)
    return profile


def merged_data(profile: Profile) -> dict[str, Any]:
    """All that its files say, as one file beside the first would."""
    files = _with_ancestors(profile.files[0])
    return _merged(files, ["{dir}", *(str(file.path.parent) for file in files[1:])])


def _merged(files: list[_File], folders: list[str]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for folder, file in reversed(list(zip(folders, files, strict=True))):
        _drop_alternatives(merged, file.data)
        _drop_database_variables(merged, file.data)
        _drop_what_goes_with_prepare(merged, file.data)
        merged = _merge(merged, _with_folder(file.data, folder))
    return merged


def _locate(name: str, folder: Path) -> Path:
    if name in bundled_names():
        return _BUNDLED / f"{name}.toml"
    # pathlib's own raise for an unknown user, and for a name that no file can have.
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    if not os.path.isfile(path):  # noqa: PTH113
        beside = path.parent.glob("*.toml") if os.path.isdir(path.parent) else ()  # noqa: PTH112
        choices = [*bundled_names(), *(str(Path(name).parent / file.name) for file in beside)]
        raise CouldNotTell(
            f'The profile "{name}" is neither bundled nor a file in {folder}.{did_you_mean(name, choices)}'
        )
    return path.resolve()


def _with_ancestors(path: Path) -> list[_File]:
    files: list[_File] = []
    while True:
        if any(file.path == path for file in files):
            raise CouldNotTell(f"{files[-1].path}: extends goes round in a circle, back to {path.name}.")
        files.append(_File(path, _parse(path)))
        parent = files[-1].data.pop("extends", None)
        if parent is None:
            return files
        if not isinstance(parent, str):
            raise CouldNotTell(f"{path}: extends must be a string, not {parent!r}.")
        path = _locate(parent, path.parent)


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        from_word_processor = any(character in text for character in "\u2018\u2019\u201c\u201d\u00a0")
        hint = " It has curly quotes or no-break spaces, and TOML needs plain ones."
        raise CouldNotTell(f"{path} is not valid TOML: {error}.{hint * from_word_processor}") from None


def _with_folder(value: Any, folder: str) -> Any:
    if isinstance(value, dict):
        return {key: _with_folder(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_folder(item, folder) for item in value]
    return fill_one(value, "dir", folder) if isinstance(value, str) else value


def _drop_alternatives(inherited: dict[str, Any], data: dict[str, Any]) -> None:
    for section, keys in _ALTERNATIVES:
        old, new = inherited.get(section), data.get(section)
        if isinstance(old, dict) and isinstance(new, dict) and keys & new.keys():
            for key in keys - new.keys():
                old.pop(key, None)


def _drop_database_variables(inherited: dict[str, Any], data: dict[str, Any]) -> None:
    """With `database = false`, nothing could fill them."""
    match data, inherited:
        case {"database": False}, {"server": {"env": dict(env)} as server}:
            server["env"] = {name: text for name, text in env.items() if "{database_" not in str(text)}


def _drop_what_goes_with_prepare(inherited: dict[str, Any], data: dict[str, Any]) -> None:
    match data, inherited:
        case {"server": {"prepare": _}}, {"server": dict(server)}:
            server.pop("prepare_inputs", None)
            server.pop("after_prepare", None)


def _merge(inherited: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    merged = dict(inherited)
    for key, value in data.items():
        old = merged.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            merged[key] = _merge(old, value)
        elif value is False and old is not None and not isinstance(old, bool) and key != "snapshot":
            del merged[key]  # TOML has no null, so false takes an inherited key away.
        else:
            merged[key] = value
    return merged


def _has(data: Any, key: Key) -> bool:
    try:
        for part in key:
            data = data[part]
    except (LookupError, TypeError):
        return False
    return True


def _dotted(key: Key) -> str:
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
