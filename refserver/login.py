"""From connecting to the main menu."""

from __future__ import annotations

import time

from refserver import accounts, lobby, log, store
from refserver.frame import CLEAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.session import Dialogue, Session

CLIENT_PROBE = "\x1bM3\x1b"  # Not ANSI: the original game asks in this way whether its own client is there.
NOT_FOUND = "\r\nThat account name was not found. Would you like to create a new account?(y/n): "


def log_in(session: Session) -> Dialogue[None]:
    database = session.world.database
    account, password = yield from _identify(session)
    if account.frozen:
        session.say("This account is frozen.")
        session.connection.closing = True
        return
    if not account.email:
        from refserver import creation

        account.email = yield from creation.ask_email(session)
    _take_over(session, account)
    accounts.record_login(database, account, password, session.connection.address)
    log.write("Login", f"{account.name} logged in from {session.connection.address}.")
    if characters := store.characters_of(database, account):
        session.clear_screen()
        character = session.play_as(characters[0][0])
        session.connection.write(CLEAR + CLIENT_PROBE)
        yield from lobby.visit(session, character, lobby.MAIN_MENU)
    else:
        from refserver import creation

        character = session.play_as((yield from creation.new_character(session, account)))
        yield from lobby.visit(session, character, lobby.MAIN_MENU, notice=creation.SUCCESS)


def _identify(session: Session) -> Dialogue[tuple[accounts.Account, str]]:
    database = session.world.database
    prompt = _greeting(session)
    while True:
        line = yield prompt
        first_word = line.split()[0]
        account = accounts.find(database, line) or accounts.find(database, first_word)
        if account:
            password = (yield "Password: ").split()[0]
            if account.accepts(password):
                return account, password
            prompt = "Invalid password.\r\nlogin:"
        elif first_word.lower() == "new" or (yield NOT_FOUND).lower().startswith("y"):
            from refserver import creation

            return (yield from creation.new_account(session))
        else:
            prompt = f"{CLEAR}\n\rPlease enter your login account name again: "


def _greeting(session: Session) -> str:
    return (
        f"\x1b[3;5H\n\rWelcome to {lobby.SERVER_NAME} {lobby.SERVER_VERSION}\n\r"
        "The healer, the training yard and the dungeon are open.\r\n\r\n"
        f"Server Restarted: {time.strftime('%m/%d/%Y %H:%M:%S', session.world.started)} UTC\r\n"
        '\n\rEnter your login name. \n\r(If you are new, type in "new" to set up an account.)\r\nLogin: '
    )


def _take_over(session: Session, account: accounts.Account) -> None:
    for other in session.world.sessions:
        if other.account and other.account.id == account.id:
            other.end()
    session.account = account
