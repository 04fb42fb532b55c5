"""A turnbattle character, with a prompt and a balm."""

from evennia.contrib.game_systems.turnbattle.tb_items import TBItemsCharacter
from evennia.utils import logger


class Character(TBItemsCharacter):
    def add_effect(self, name: str, amount: int, duration: int | None) -> None:
        """A balm lasts for rounds. A condition lasts for turnbattle's ticks, and rolls its own amounts."""
        if name == "Balm":
            self.db.balm = (amount, duration)
        else:
            self.db.conditions[name] = [True if duration is None else duration, self]

    def show_vitals(self) -> None:
        self.msg(char_vitals={"hp": self.db.hp, "maxhp": self.db.max_hp})
        self.msg(prompt=f"HP: |g{self.db.hp}|n/{self.db.max_hp}> ")

    def at_post_puppet(self, **kwargs: object) -> None:
        super().at_post_puppet(**kwargs)
        self.show_vitals()

    def at_round(self) -> None:
        if self.db.balm:
            self._apply_balm()
        self.show_vitals()

    def at_update(self) -> None:
        """turnbattle's 30-second tick. It expects a room, and a character who is logged off has none."""
        if not self.sessions.count():
            return
        before, cause = self.db.hp, " and ".join(self.db.conditions).lower()
        super().at_update()
        self._log_change(cause, before)

    def _apply_balm(self) -> None:
        """Half of what is left on each round, and all the rest on the last."""
        left, rounds = self.db.balm
        dose = left if rounds == 1 else left // 2
        before = self.db.hp
        self.db.hp = min(before + dose, self.db.max_hp)
        self._log_change("balm", before)
        if rounds == 1:
            del self.db.balm
            self.msg("The balm has worn off.")
        else:
            self.db.balm = (left - dose, None if rounds is None else rounds - 1)

    def _log_change(self, cause: str, before: int) -> None:
        if self.db.hp != before:
            logger.log_info(f"HP of {self.key}: {cause} {self.db.hp - before:+}")
