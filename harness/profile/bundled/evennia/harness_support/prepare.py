"""Makes the template database: what `evennia migrate` and a first start would, with no server."""
# mypy: disable-error-code="import-not-found, import-untyped"

from importlib import import_module
from pathlib import Path

import django
import evennia
from django.conf import settings
from django.core.management import call_command
from harness_support.offline import loaded_game


def set_up_world() -> None:
    if not evennia.AccountDB.objects.filter(id=1).exists():
        # Evennia needs an account number 1. Without a password nobody can log on to it.
        evennia.AccountDB.objects.create_superuser("harness-owner", "", None)
    setup = import_module(settings.INITIAL_SETUP_MODULE)
    setup.create_objects()
    setup.at_initial_setup()
    evennia.ServerConfig.objects.conf("last_initial_setup_step", "done")


Path(settings.LOG_DIR).mkdir(parents=True, exist_ok=True)
django.setup()
call_command("migrate", verbosity=0)
with loaded_game():
    if evennia.ServerConfig.objects.conf("last_initial_setup_step") not in ("done", -1):
        set_up_world()
    evennia.EVENNIA_SERVER_SERVICE.create_default_channels()
