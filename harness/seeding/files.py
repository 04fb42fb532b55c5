"""Seeding for games that keep their players in files."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import Profile, fill
from harness.profile.state import IndexFile, PlayerFile
from harness.seeding.placeholders import Values, effect_values, fields_with_defaults, item_values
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
    templates = {key: template_of(profile, file) for key, file in seeding.files.items()}
    lines = [line for file in seeding.files.values() for line in file.lines.values()]
    all_text = "\n".join([*templates.values(), *lines, *(index.line for index in seeding.indexes.values())])
    everyone = []
    for character, own in characters:
        _require_all_used(profile, character, all_text)
        values = file_values(profile, character, own)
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


def template_of(profile: Profile, file: PlayerFile) -> str:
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
    if character.items and not (database and database.items):
        needed.append("{items}")
    for placeholder in needed:
        if placeholder not in all_text:
            raise CouldNotTell(f'"{character.name}" needs {placeholder}, and no seeding template has it.')


def file_values(profile: Profile, character: Character, own: Values) -> Values:
    fields, name_in_game = fields_with_defaults(profile, character), str(own["character"])
    for text in (character.name, *map(str, fields.values())):
        if "\n" in text or "\r" in text:
            raise CouldNotTell(f"{text!r} has a line break, which would corrupt a player file.")
    if any(mark in character.name for mark in "/\\\0"):
        raise CouldNotTell(f"{character.name!r} cannot be part of a file's name.")
    values = own | {f"field.{field}": value for field, value in fields.items()}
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
    blocks: dict[str, list[str]] = {}
    for name, line, owned in (
        ("effects", file.effect_line, effect_values(profile, character)),
        ("items", file.item_line, item_values(profile, character)),
    ):
        if line is not None:
            blocks[name] = [fill(line, values | each) for each in owned]
    if file.skip_if_empty and not any(blocks.values()):
        return
    blocks["lines"] = [fill(line, values) for name, line in file.lines.items() if f"field.{name}" in values]
    if blocks["lines"] and "{lines}" not in template:
        template = template.removesuffix("\n") + "\n{lines}"
    for name, lines in blocks.items():
        values = values | {name: "".join(line.removesuffix("\n") + "\n" for line in lines)}
        template = template.replace(f"{{{name}}}\n", f"{{{name}}}")  # An empty block leaves no blank line.
    path = path_of(file, values, workdir)
    with _writing(path):
        if path.exists():
            raise CouldNotTell(f'"{character.name}" cannot be added: {path} exists already.')
        data = fill(template, values).encode(profile.connection.encoding)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def path_of(file: PlayerFile, values: Values, workdir: Path) -> Path:
    return _inside(workdir, Path(fill(file.path, values | {"workdir": workdir})))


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
