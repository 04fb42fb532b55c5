"""The main menu and the conference room: where a character is while not in the game."""

from __future__ import annotations

from refserver import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.accounts import Account
    from refserver.character import Character
    from refserver.session import Dialogue, Session

SERVER_NAME = "Reference Server"
SERVER_VERSION = "1.0"

# Places, by their numbers in the main menu.
MAIN_MENU, GAME, CONFERENCE, DISCONNECT, ACCOUNT, PROTOCOL, CHARACTERS, MAIL = "01234567"
CHOICES = (
    "1. Enter Game",
    "2. Enter Conference Room",
    "3. Disconnect",
    "4. View Account",
    "5. Change Protocol (normal)",
    "6. Change/Create/Delete Character",
    "7. Mail Menu",
)
CONFERENCE_EXITS = {"/play": GAME, "/menu": MAIN_MENU, "/quit": DISCONNECT}
CONFERENCE_HELP = "/play enters the game, /menu shows the main menu, /quit disconnects. Other text is spoken."


def visit(session: Session, character: Character, place: str, notice: str = "") -> Dialogue[None]:
    """Ends when the character enters the game or the player disconnects."""
    account = session.account
    assert account, "only a logged-in session has a character"
    while place not in (GAME, DISCONNECT):
        if place == CONFERENCE:
            place = yield from _confer(session, character)
        elif place == CHARACTERS:
            character, notice = yield from _change_character(session, account, character)
            place = MAIN_MENU
        else:
            _show_menu(session, account, character, notice or _notice_for(place, account))
            place, notice = (yield "Command: ").split()[0], ""
    if place == GAME:
        session.clear_screen()
        session.world.enter(character)
    else:
        session.connection.closing = True


def _notice_for(place: str, account: Account) -> str:
    return {
        ACCOUNT: f"Account: {account.name}  Email: {account.email}",
        PROTOCOL: "This server speaks only the normal protocol.",
        MAIL: "This server carries no mail.",
    }.get(place, "")


def _show_menu(session: Session, account: Account, character: Character, notice: str) -> None:
    day, _, hour = account.last_online.partition(" ")
    session.clear_screen()
    if notice:
        session.say(notice)
    session.say(
        f"{SERVER_NAME} ({SERVER_VERSION}) Main Menu",
        f"Welcome back, {account.name}!",
        f"Your last visit to {SERVER_NAME} was on {day} at {hour}.",
        f"Current Character: {character.name} Level: {character.level} Class: {character.profession}"
        " Land: Lowlands Map: Meadow",
        "",
        *CHOICES,
        "",
    )


def _change_character(
    session: Session, account: Account, current: Character
) -> Dialogue[tuple[Character, str]]:
    """Returns the character to play, and a notice for the main menu."""
    characters = store.characters_of(session.world.database, account)
    session.clear_screen()
    session.say(*(f"  {number}. {name}" for number, (_, name) in enumerate(characters, 1)))
    answer = yield "Choose a number, or type new: "
    if answer.lower() == "new":
        from refserver import creation

        return session.play_as((yield from creation.new_character(session, account))), creation.SUCCESS
    for number, (player_id, _) in enumerate(characters, 1):
        if answer == str(number) and player_id != current.id:
            return session.play_as(player_id), ""
    return current, ""


def _confer(session: Session, character: Character) -> Dialogue[str]:
    names = [other.character.name for other in _in_conference(session) if other.character]
    session.clear_screen()
    session.say(
        "You are in Conference Room A.",
        f"Also present: {', '.join(names)}." if names else "You are the only player present.",
        "Type /help for a list of commands.",
    )
    session.in_conference = True
    while (line := (yield "")).lower() not in CONFERENCE_EXITS:
        if line.startswith("/"):
            session.say(CONFERENCE_HELP)
        else:
            for listener in _in_conference(session):
                listener.say(f"{character.name}: {line}")
    session.in_conference = False
    return CONFERENCE_EXITS[line.lower()]


def _in_conference(session: Session) -> list[Session]:
    return [other for other in session.world.sessions if other.in_conference]
