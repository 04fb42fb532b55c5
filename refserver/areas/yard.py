"""The training yard: a dummy with HP and Block, and four ways to hit it."""

from refserver.character import Character
from refserver.database import Database

LARGEST_VALUE = 1_000_000
NO_DUMMY = "There is no training dummy here."


class Practice:
    """What one character has typed in one round."""

    def __init__(self, round_number: int, largest_before: int) -> None:
        self.round = round_number
        self.largest_before = largest_before
        self.largest = 0
        self.multiplier = 1


class Yard:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._practice: dict[int, Practice] = {}

    def look(self, character: Character) -> None:
        dummy = self._dummy()
        character.tell("Dummy: HP {1}/{2}, Block {3}".format(*dummy) if dummy else NO_DUMMY)

    def train(self, character: Character, verb: str, argument: str) -> None:
        if not argument.isdecimal() or int(argument) > LARGEST_VALUE:
            character.tell(f"Type {verb} and a whole number from 0 to {LARGEST_VALUE}.")
            return
        dummy = self._dummy()
        if dummy is None:
            character.tell(NO_DUMMY)
            return
        value, practice = int(argument), self._this_round(character)
        if verb == "amplify":
            practice.multiplier = value
            character.tell(f"Your next attack this round deals {value} times as much.")
        else:
            if verb == "sample":
                value += practice.largest_before
            else:
                practice.largest = max(practice.largest, value)
            self._hit(character, dummy, value * practice.multiplier, past_block=verb == "direct")
            practice.multiplier = 1
        self.look(character)

    def _this_round(self, character: Character) -> Practice:
        now = character.world.round
        last = self._practice.get(character.id)
        if last is None or last.round != now:
            largest_before = last.largest if last and last.round == now - 1 else 0
            self._practice[character.id] = Practice(now, largest_before)
        return self._practice[character.id]

    def _dummy(self) -> tuple[int, ...] | None:
        rows = self._database.query("SELECT pk, hits, hitsMax, block FROM Dummy ORDER BY pk DESC")
        return rows[0] if rows else None

    def _hit(self, character: Character, dummy: tuple[int, ...], damage: int, *, past_block: bool) -> None:
        pk, hits, _, block = dummy
        absorbed = 0 if past_block else min(block, damage)
        hits_left = max(hits - (damage - absorbed), 0)
        self._database.execute(
            "UPDATE Dummy SET hits = ?, block = ? WHERE pk = ?", hits_left, block - absorbed, pk
        )
        character.tell(f"You hit the dummy for {damage}, of which {absorbed} is blocked.")
        character.show("hits the dummy.")
