"""Makes the template database: what `evennia migrate` and a first start would, with no server."""
# mypy: disable-error-code="import-not-found, import-untyped"

import os
import shutil
from importlib import import_module, invalidate_caches
from pathlib import Path

import django
import evennia
from django.conf import settings
from django.core.management import call_command
from harness_support.build import build
from harness_support.offline import loaded_game


def make_new_game() -> None:
    from evennia.server.evennia_launcher import create_game_directory

    create_game_directory("newgame")
    shutil.copytree("newgame", ".", dirs_exist_ok=True)
    shutil.rmtree("newgame")
    invalidate_caches()


def set_up_world() -> None:
    if not evennia.AccountDB.objects.filter(id=1).exists():
        # Evennia needs an account number 1. Without a password nobody can log on to it.
        evennia.AccountDB.objects.create_superuser("harness-owner", "", None)
    setup = import_module(settings.INITIAL_SETUP_MODULE)
    setup.create_objects()
    setup.at_initial_setup()
    evennia.ServerConfig.objects.conf("last_initial_setup_step", "done")


if [path.name for path in Path().iterdir()] == ["harness_support"]:
    make_new_game()
if not Path("server/conf/settings.py").exists():
    raise SystemExit("server.copy.game is not an Evennia game's folder: it has no server/conf/settings.py.")
Path(settings.LOG_DIR).mkdir(parents=True, exist_ok=True)
django.setup()
call_command("migrate", verbosity=0)
with loaded_game():
    if evennia.ServerConfig.objects.conf("last_initial_setup_step") not in ("done", -1):
        set_up_world()
    evennia.EVENNIA_SERVER_SERVICE.create_default_channels()
    if lines := os.environ.get("HARNESS_BUILD", "").strip():
        build([line.strip() for line in lines.splitlines() if line.strip()])
