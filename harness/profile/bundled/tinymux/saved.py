"""Prints, as JSON, a player's field as TinyMUX last saved it. The question comes on standard input."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .flatfile import PLAYER, Flatfile, is_flatfile, unquoted


def last_saved(path: Path, program: Path) -> Flatfile:
    if is_flatfile(path):
        return Flatfile(path)
    # A save is three files, which only the game can join. It gets copies, as it may be running.
    with TemporaryDirectory(dir=".") as folder:
        for suffix in (".db", ".dir", ".pag"):
            shutil.copy(path.with_suffix(suffix), Path(folder, f"saved{suffix}"))
        name = Path(folder, "saved")
        subprocess.run([program, f"-d{name}", "-u", f"-i{name}.db", f"-o{name}.flat"], check=True)
        return Flatfile(name.with_suffix(".flat"))


def saved_field(database: Flatfile, name: str, field: str) -> int | str:
    player = database.objects[database.find(PLAYER, "saved player", name)]
    if field == "pennies":
        return player.numbers["pennies"]
    if field == "room":
        return unquoted(database.objects[player.numbers["location"]].name)
    return player.attribute(database.attribute_number(field))


def main() -> None:
    asked = json.load(sys.stdin)
    database = last_saved(Path(sys.argv[1]), Path(sys.argv[2]))
    print(json.dumps(saved_field(database, asked["character"], asked["field"])))


main()
