"""Characters in the Player and PlayerEffects tables."""

from __future__ import annotations

from refserver import accounts
from refserver.character import ATTRIBUTES, Character
from refserver.effects import lifecycle
from refserver.settings import CannotStart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.database import Database
    from refserver.session import Session

# Column -> attribute of Character.
READ_ONLY = {
    "playerID": "id",
    "name": "name",
    "classType": "profession",
    "level": "level",
    "exp": "experience",
}
SAVED = {
    "hits": "hits",
    "hitsMax": "base_max_hits",
    "hitsAdjustment": "hits_adjustment",
    "hitsDoctored": "hits_doctored",
    "stamLeft": "stamina",
    "stamina": "max_stamina",
    "mana": "mana",
    "manaMax": "max_mana",
    "dead": "dead",
    "stunned": "stunned",
    "poisoned": "poison",
    "age": "age",
    "xCord": "x",
    "yCord": "y",
    "depth": "depth",
}
FIELDS = READ_ONLY | SAVED
PLAYER_COLUMNS = ", ".join([*FIELDS, *ATTRIBUTES])
EFFECT_COLUMNS = "EffectSlot, EffectID, Amount, Duration"


def check_schema(database: Database) -> None:
    tables = {"Account": accounts.COLUMNS, "Player": PLAYER_COLUMNS, "PlayerEffects": EFFECT_COLUMNS}
    for table, columns in tables.items():
        try:
            database.query(f"SELECT {columns} FROM {table} WHERE 1 = 0")
        except Exception as problem:  # The drivers' errors share no other base class.
            raise CannotStart(
                f"the schema is missing or incomplete at table {table} ({problem}); load fixtures/minimal.sql"
            ) from None


def characters_of(database: Database, account: accounts.Account) -> list[tuple[int, str]]:
    """Ids and names, the last one played first."""
    sql = "SELECT playerID, name FROM Player WHERE accountID = ? ORDER BY lastOnline DESC, playerID DESC"
    return database.query(sql, account.id)


def name_is_taken(database: Database, name: str) -> bool:
    return bool(database.query("SELECT 1 FROM Player WHERE LOWER(name) = ?", name.lower()))


def create(database: Database, columns: dict[str, object]) -> int:
    placeholders = ", ".join("?" * len(columns))
    database.execute(f"INSERT INTO Player ({', '.join(columns)}) VALUES ({placeholders})", *columns.values())
    return int(database.query("SELECT MAX(playerID) FROM Player WHERE name = ?", columns["name"])[0][0])


def load(session: Session, player_id: int) -> Character:
    database = session.world.database
    row = database.query(f"SELECT {PLAYER_COLUMNS} FROM Player WHERE playerID = ?", player_id)[0]
    character = Character(session)
    for field, value in zip(FIELDS.values(), row, strict=False):
        setattr(character, field, value)
    character.stats.update(dict(zip(ATTRIBUTES, row[len(FIELDS) :], strict=True)))
    sql = f"SELECT {EFFECT_COLUMNS} FROM PlayerEffects WHERE PlayerID = ? ORDER BY EffectSlot"
    lifecycle.load(character, database.query(sql, player_id))
    return character


def save(database: Database, character: Character) -> None:
    columns = {column: getattr(character, field) for column, field in SAVED.items()}
    columns |= {attribute: character.stats[attribute] for attribute in ATTRIBUTES}
    columns |= {"dead": int(character.dead), "lastOnline": accounts.timestamp()}
    assignments = ", ".join(f"{column} = ?" for column in columns)
    with database:
        database.execute(
            f"UPDATE Player SET {assignments} WHERE playerID = ?", *columns.values(), character.id
        )
        database.execute("DELETE FROM PlayerEffects WHERE PlayerID = ?", character.id)
        for effect in character.effects.values():
            database.execute(
                f"INSERT INTO PlayerEffects (PlayerID, {EFFECT_COLUMNS}) VALUES (?, ?, ?, ?, ?)",
                *(character.id, effect.slot, effect.kind.ordinal, effect.amount, effect.duration),
            )
