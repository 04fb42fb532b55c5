"""The dialogues that make an account and a character."""

from __future__ import annotations

import random

from refserver import accounts, professions, store
from refserver.character import ATTRIBUTES
from refserver.frame import CLEAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.session import Dialogue, Session

SUCCESS = "Character creation successful!"
STARTING_LEVEL = 3
GENDERS = {"1": "Male", "2": "Female"}
RACES = {
    "I": "Illyria",
    "M": "Mu",
    "L": "Lemuria",
    "LG": "Leng",
    "D": "Draznia",
    "H": "Hovath",
    "MN": "Mnar",
    "B": "Barbarian",
}


def new_account(session: Session) -> Dialogue[tuple[accounts.Account, str]]:
    """Returns the account and its password."""
    database = session.world.database
    prompt = f"{CLEAR}Enter a login name for your account: "
    while True:
        name = (yield from _word(prompt)).lower()
        prompt = "That name is invalid.\r\nPlease enter another name for the account: "
        if not (5 <= len(name) <= 12 and name.isascii() and name.isalnum()) or accounts.find(database, name):
            continue
        email = yield from ask_email(session)
        password = yield from _ask_password()
        if not accounts.find(database, name):  # Somebody else may have taken it meanwhile.
            return accounts.create(database, name, email, password), password


def ask_email(session: Session) -> Dialogue[str]:
    session.clear_screen()
    while True:
        email = yield from _word("Please enter your email address: ")
        if email == (yield from _word("Please verify your email address: ")):
            return email
        session.say("The two addresses differ.")


def _ask_password() -> Dialogue[str]:
    # The prompt is the original's, and so are the real limits that it misstates.
    prompt = f"{CLEAR}Please enter a password for your account (minimum 4 chars, maximum 12): "
    while True:
        password = yield from _word(prompt)
        if not 6 <= len(password) <= 20:
            prompt = "That password is invalid.\r\nPlease enter your password: "
        elif password != (yield from _word("Please retype your password: ")):
            prompt = "The two passwords differ.\r\nPlease enter your password: "
        else:
            return password


def new_character(session: Session, account: accounts.Account) -> Dialogue[int]:
    """Returns the new playerID."""
    session.clear_screen()
    session.say("Welcome to the character generator.")
    gender = yield from _pick(session, GENDERS, "Please Select a Gender: ")
    race = yield from _pick(session, RACES, "Please Select a Race: ")
    classes = {code: profession.name for code, profession in professions.BY_CODE.items()}
    profession = professions.named((yield from _pick(session, classes, "Select a character class: ")))
    attributes = yield from _roll_attributes(session)
    name = yield from _ask_character_name(session)
    mana = profession.mana_per_level * STARTING_LEVEL // 2
    columns: dict[str, object] = {
        "accountID": account.id,
        "account": account.name,
        "name": name,
        "gender": gender,
        "race": race,
        "classType": profession.name,
        "classFullName": profession.name,
        "level": STARTING_LEVEL,
        "hits": profession.starting_hits,
        "hitsMax": profession.starting_hits,
        "mana": mana,
        "manaMax": mana,
        **attributes,
    }
    return store.create(session.world.database, columns)


def _pick(session: Session, choices: dict[str, str], prompt: str) -> Dialogue[str]:
    session.say(*(f"  {code}. {label}" for code, label in choices.items()))
    while (code := (yield from _word(prompt)).upper()) not in choices:
        session.say("That is not one of the choices.")
    session.clear_screen()
    return choices[code]


def _roll_attributes(session: Session) -> Dialogue[dict[str, int]]:
    while True:
        attributes = {name: sum(random.randint(1, 6) for _ in range(3)) for name in ATTRIBUTES}
        session.say(*(f"{name.capitalize()}: {value}" for name, value in attributes.items()))
        answer = ""
        while answer not in ("y", "n"):
            answer = yield from _word("Roll Again? (y,n): ")
        session.clear_screen()
        if answer == "n":
            return attributes


def _ask_character_name(session: Session) -> Dialogue[str]:
    while True:
        name = yield from _word("Please enter a name for your character: ")
        well_formed = 4 <= len(name) <= 14 and name.isascii() and name.replace(".", "").isalpha()
        if well_formed and not store.name_is_taken(session.world.database, name):
            return name
        session.say("That name is invalid.")


def _word(prompt: str) -> Dialogue[str]:
    return (yield prompt).split()[0]
