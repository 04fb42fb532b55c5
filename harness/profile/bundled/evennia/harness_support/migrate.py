"""Makes the database's tables, as `evennia migrate` would, and a new game if there is none."""
# mypy: disable-error-code="import-not-found, import-untyped"

import shutil
from importlib import invalidate_caches
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command


def make_new_game() -> None:
    from evennia.server.evennia_launcher import create_game_directory

    create_game_directory("newgame")
    shutil.copytree("newgame", ".", dirs_exist_ok=True)
    shutil.rmtree("newgame")
    invalidate_caches()


if [path.name for path in Path().iterdir()] == ["harness_support"]:
    make_new_game()
if not Path("server/conf/settings.py").exists():
    raise SystemExit("server.copy.game is not an Evennia game's folder: it has no server/conf/settings.py.")
Path(settings.LOG_DIR).mkdir(parents=True, exist_ok=True)
django.setup()
call_command("migrate", verbosity=0)
