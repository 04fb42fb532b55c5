"""The Account table."""

from __future__ import annotations

import time
from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.database import Database, Row

COLUMNS = "accountID, account, password, email, currentMarks, lastOnline"
LONGEST_PLAIN_PASSWORD = 20
MARKS_THAT_FREEZE = 5


class Account:
    def __init__(self, row: Row) -> None:
        self.id: int = row[0]
        self.name: str = row[1]
        self.stored_password: str = row[2]
        self.email: str = row[3]
        self.frozen: bool = row[4] >= MARKS_THAT_FREEZE
        self.last_online = str(row[5])[: len("YYYY-MM-DD hh:mm")]

    def accepts(self, password: str) -> bool:
        if len(self.stored_password) <= LONGEST_PLAIN_PASSWORD:
            return password == self.stored_password
        return _hashed(password) == self.stored_password


def find(database: Database, name: str) -> Account | None:
    # Compared here because the engines disagree about the case of letters outside ASCII.
    wanted = _comparable(name)
    for row in database.query(f"SELECT {COLUMNS} FROM Account ORDER BY accountID"):
        if _comparable(row[1]) == wanted:
            return Account(row)
    return None


def create(database: Database, name: str, email: str, password: str) -> Account:
    database.execute(
        "INSERT INTO Account (account, password, email) VALUES (?, ?, ?)", name, _hashed(password), email
    )
    return Account(database.query(f"SELECT {COLUMNS} FROM Account WHERE account = ?", name)[0])


def record_login(database: Database, account: Account, password: str, address: str) -> None:
    """This also replaces a plain-text password with its hash."""
    database.execute(
        "UPDATE Account SET password = ?, email = ?, IPAddress = ?, lastOnline = ? WHERE accountID = ?",
        *(_hashed(password), account.email, address, timestamp(), account.id),
    )


def timestamp() -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())


def _hashed(password: str) -> str:
    return sha256(password.encode()).hexdigest().upper()


def _comparable(name: str) -> str:
    return " ".join(name.split()).casefold()
