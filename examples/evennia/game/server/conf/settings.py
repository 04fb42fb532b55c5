"""Evennia's own classes serve wherever this game has nothing to add."""

from evennia.settings_default import *  # noqa: F403

SERVERNAME = "Sickbay"
TELNET_INTERFACES = ["127.0.0.1"]
TELNET_OOB_ENABLED = True
WEBSERVER_ENABLED = False

BASE_CHARACTER_TYPECLASS = "rules.characters.Character"
CMDSET_CHARACTER = "rules.commands.CharacterCmdSet"
AT_SERVER_STARTSTOP_MODULE = "rules.rounds"

BASE_ACCOUNT_TYPECLASS = "evennia.accounts.accounts.DefaultAccount"
BASE_CHANNEL_TYPECLASS = "evennia.comms.comms.DefaultChannel"
BASE_EXIT_TYPECLASS = "evennia.objects.objects.DefaultExit"
BASE_OBJECT_TYPECLASS = "evennia.objects.objects.DefaultObject"
BASE_ROOM_TYPECLASS = "evennia.objects.objects.DefaultRoom"
BASE_SCRIPT_TYPECLASS = "evennia.scripts.scripts.DefaultScript"
CMDSET_ACCOUNT = "evennia.commands.default.cmdset_account.AccountCmdSet"
CMDSET_SESSION = "evennia.commands.default.cmdset_session.SessionCmdSet"
CMDSET_UNLOGGEDIN = "evennia.commands.default.cmdset_unloggedin.UnloggedinCmdSet"
SERVER_SERVICES_PLUGIN_MODULES = PORTAL_SERVICES_PLUGIN_MODULES = []
PROTOTYPE_MODULES = FILE_HELP_ENTRY_MODULES = []
