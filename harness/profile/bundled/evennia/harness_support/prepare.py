"""Makes the template database: what `evennia migrate` and a first start would, with no server."""
# mypy: disable-error-code="import-not-found, import-untyped"

import os
from importlib import import_module

import evennia
import harness_support.migrate  # noqa: F401  # A profile may name this module alone.
from django.conf import settings
from harness_support.build import build
from harness_support.offline import loaded_game


def set_up_world() -> None:
    if not evennia.AccountDB.objects.filter(id=1).exists():
        # Evennia needs an account number 1. Without a password nobody can log on to it.
        evennia.AccountDB.objects.create_superuser("harness-owner", "", None)
    setup = import_module(settings.INITIAL_SETUP_MODULE)
    setup.create_objects()
    setup.at_initial_setup()
    evennia.ServerConfig.objects.conf("last_initial_setup_step", "done")


with loaded_game():
    if evennia.ServerConfig.objects.conf("last_initial_setup_step") not in ("done", -1):
        set_up_world()
    evennia.EVENNIA_SERVER_SERVICE.create_default_channels()
    if lines := os.environ.get("HARNESS_BUILD", "").strip():
        build([line.strip() for line in lines.splitlines() if line.strip()])
