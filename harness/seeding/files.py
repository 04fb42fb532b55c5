"""Seeding for games that keep their players in files."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import Profile, fill
from harness.profile.state import IndexFile, PlayerFile
from harness.seeding.placeholders import Values, effect_values, fields_with_defaults
from harness.seeding.plan import Character
from harness.textfiles import read_text


def copy_folder(fixture: Path, workdir: Path) -> None:
    with _writing(workdir):
        for source in sorted(fixture.iterdir()):
            _copy(source, Path(source.name), workdir)


def write_characters(profile: Profile, characters: Sequence[tuple[Character, Values]], workdir: Path) -> None:
    seeding = profile.seeding
    if not seeding.files and not seeding.indexes:
        return
    templates = {key: _template(profile, file) for key, file in seeding.files.items()}
    all_text = "\n".join([*templates.values(), *(index.line for index in seeding.indexes.values())])
    everyone = []
    for character, own in characters:
        _require_all_used(profile, character, all_text)
        values = {**own, **_file_values(profile, character, str(own["character"]))}
        everyone.append(values)
        for key, file in seeding.files.items():
            _write_player(profile, character, file, templates[key], values, workdir)
    for index in seeding.indexes.values():
        _extend_index(index, everyone, workdir, profile.connection.encoding)


def _copy(source: Path, relative: Path, workdir: Path) -> None:
    target = _inside(workdir, relative)
    if source.is_dir():
        target.mkdir(exist_ok=True)
        for child in source.iterdir():
            _copy(child, relative / child.name, workdir)
    else:
        target.unlink(missing_ok=True)  # It may be read-only, or a hard link to an original.
        shutil.copyfile(source, target)
        target.chmod(source.stat().st_mode | 0o200)


def _template(profile: Profile, file: PlayerFile) -> str:
    if file.template is None:
        return file.text or ""
    return read_text(profile.folders.get("dir", Path()) / fill(file.template, profile.folders))


def _require_all_used(profile: Profile, character: Character, all_text: str) -> None:
    """A value that no template takes would be lost without a word."""
    if profile.seeding.command:
        return
    database = profile.database
    in_sql = database.characters.fields if database and database.characters else {}
    needed = [f"{{field.{field}}}" for field in character.fields if field not in in_sql]
    if character.effects and not (database and database.effects):
        needed.append("{effects}")
    for placeholder in needed:
        if placeholder not in all_text:
            raise CouldNotTell(f'"{character.name}" needs {placeholder}, and no seeding template has it.')


def _file_values(profile: Profile, character: Character, name_in_game: str) -> Values:
    fields = fields_with_defaults(profile, character)
    for text in (character.name, *map(str, fields.values())):
        if "\n" in text or "\r" in text:
            raise CouldNotTell(f"{text!r} has a line break, which would corrupt a player file.")
    if any(mark in character.name for mark in "/\\\0"):
        raise CouldNotTell(f"{character.name!r} cannot be part of a file's name.")
    values: Values = {f"field.{field}": value for field, value in fields.items()}
    if ranges := profile.seeding.letter_ranges:
        initial = name_in_game[:1].lower()
        holding = [letters for letters in ranges if letters[0].lower() <= initial <= letters[-1].lower()]
        if not holding:
            raise CouldNotTell(f'"{name_in_game}" starts with no letter of seeding.letter_ranges.')
        values["letter_range"] = holding[0]
    return values


def _write_player(
    profile: Profile, character: Character, file: PlayerFile, template: str, values: Values, workdir: Path
) -> None:
    if file.effect_line is not None:
        lines = [fill(file.effect_line, values | effect) for effect in effect_values(profile, character)]
        values = values | {"effects": "".join(line.removesuffix("\n") + "\n" for line in lines)}
        template = template.replace("{effects}\n", "{effects}")  # No effects must leave no blank line.
    path = _inside(workdir, Path(fill(file.path, values | {"workdir": workdir})))
    with _writing(path):
        if path.exists():
            raise CouldNotTell(f'"{character.name}" cannot be added: {path} exists already.')
        data = fill(template, values).encode(profile.connection.encoding)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _extend_index(index: IndexFile, everyone: Sequence[Values], workdir: Path, encoding: str) -> None:
    """Lines that are there already stay, byte for byte."""
    path = _inside(workdir, Path(fill(index.path, {"workdir": workdir})))
    with _writing(path):
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        ending = [] if index.terminator is None else [index.terminator]
        last_lines = [line.strip().encode(encoding) for line in ending]
        while lines and lines[-1].strip() in (b"", *last_lines):
            lines.pop()
        kept = b"".join(lines).removesuffix(b"\n") + b"\n" if lines else b""
        added = [*(fill(index.line, values) for values in everyone), *ending]
        data = kept + "".join(line.removesuffix("\n") + "\n" for line in added).encode(encoding)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(data)


def _inside(workdir: Path, path: Path) -> Path:
    target = (workdir / path).resolve()
    if not target.is_relative_to(workdir.resolve()):
        raise CouldNotTell(
            f"Seeding writes only in the scenario's scratch folder, and {path} leads to {target}."
        )
    return target


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CouldNotTell(f"Cannot seed {error.filename or path}: {error.strerror or error}.") from None
    except UnicodeEncodeError as error:
        text = error.object[error.start : error.end]
        raise CouldNotTell(f"Cannot seed {path}: {text!r} is not in connection.encoding.") from None
