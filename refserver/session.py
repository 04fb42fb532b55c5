"""One client's visit. A line goes to the open dialogue if there is one, and otherwise to the game."""

from __future__ import annotations

from refserver import commands, frame, lobby, log, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    from refserver.accounts import Account
    from refserver.character import Character
    from refserver.connection import Connection
    from refserver.world import World

    Result = TypeVar("Result")
    # Yields a prompt and is sent the answer.
    Dialogue = Generator[str, str, Result]


class Session:
    def __init__(self, connection: Connection, world: World) -> None:
        self.connection = connection
        self.world = world
        self.account: Account | None = None
        self.character: Character | None = None
        self.in_conference = False
        self._dialogue: Dialogue[None] | None = None

    def say(self, *lines: str) -> None:
        self.connection.write("".join(f"{line}\r\n" for line in lines))

    def clear_screen(self) -> None:
        self.connection.write(frame.CLEAR)

    def draw(self) -> None:
        """Draw a frame, unless that would wipe an open dialogue."""
        if self.character and self.character.in_game and self._dialogue is None:
            self.connection.write(frame.render(self.character) + self.connection.half_typed)
            self.character.messages.clear()

    def begin(self, dialogue: Dialogue[None]) -> None:
        prompt = next(dialogue, None)
        if prompt is not None:
            self.connection.write(prompt)
            self._dialogue = dialogue

    def read(self) -> None:
        try:
            for line in self.connection.read_lines():
                if not self.connection.closing:
                    self._handle(line)
        except Exception as problem:  # One player's bad row must not stop the game for the others.
            log.error(f"Dropped the client at {self.connection.address}: {problem!r}")
            self.connection.closing = True

    def play_as(self, player_id: int) -> Character:
        self._put_character_away()
        self.character = store.load(self, player_id)
        self.world.rounds.loaded(self.character)
        return self.character

    def quit_game(self, character: Character) -> None:
        self._close_dialogue()
        self.world.leave(character)
        self._save(character)
        self.begin(lobby.visit(self, character, lobby.CONFERENCE))

    def end(self) -> None:
        self._close_dialogue()
        self._put_character_away()
        self.account = None
        self.connection.closing = True

    def _handle(self, line: str) -> None:
        if self.character and self.character.in_game:
            self.say(line)
        if self._dialogue:
            try:
                self.connection.write(self._dialogue.send(line))
            except StopIteration:
                self._dialogue = None
                self.draw()
        elif self.character:
            commands.receive(self.character, line)

    def _close_dialogue(self) -> None:
        dialogue, self._dialogue = self._dialogue, None
        if dialogue:
            dialogue.close()

    def _put_character_away(self) -> None:
        character, self.character = self.character, None
        if character:
            if character.in_game:
                self.world.leave(character)
            self._save(character)

    def _save(self, character: Character) -> None:
        try:
            store.save(self.world.database, character)
        except Exception as problem:  # The others must still be saved.
            log.error(f"Could not save {character.name}: {problem!r}")
        else:
            log.write("Save", f"Saved {character.name}.")
