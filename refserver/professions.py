"""The character classes."""


class Profession:
    def __init__(self, name: str, hits: int, stamina_per_level: int, mana_per_level: int) -> None:
        self.name = name
        self.starting_hits = hits
        self.stamina_per_level = stamina_per_level
        self.mana_per_level = mana_per_level


BY_CODE = {
    "FI": Profession("Fighter", 30, 8, 0),
    "TH": Profession("Thief", 26, 7, 6),
    "WI": Profession("Wizard", 20, 6, 10),
    "MA": Profession("Martial Artist", 28, 8, 0),
    "TF": Profession("Thaumaturge", 24, 6, 8),
    "SR": Profession("Sorcerer", 20, 6, 10),
    "DR": Profession("Druid", 24, 6, 8),
    "RA": Profession("Ranger", 28, 8, 4),
}


def named(name: str) -> Profession:
    """A class that the game does not know follows the Fighter's rules."""
    for profession in BY_CODE.values():
        if profession.name.lower() == name.lower():
            return profession
    return BY_CODE["FI"]
