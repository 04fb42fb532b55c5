"""A TinyMUX database in its portable text form."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

# The numbers that follow each object's name, in order.
COLUMNS = (
    *("location", "zone", "contents", "exits", "link", "next", "owner", "parent"),
    *("pennies", "flags", "flags2", "flags3", "powers", "powers2"),
)
NOTHING, LIMBO = -1, 0
ROOM, THING, PLAYER, TYPE_BITS = 0, 1, 3, 0x7
WIZARD, GOING = 0x10, 0x4000
# In the flatfile's version number: the attributes are kept in other files.
ATTRIBUTES_ELSEWHERE = 0x400
BUILT_IN_ATTRIBUTES = {"password": 5, "description": 6, "sex": 7, "last": 30}
BUILT_IN_ATTRIBUTES |= {f"v{letter}": number for number, letter in enumerate(ascii_lowercase, 100)}
ESCAPES = {"\\": "\\", '"': '"', "\n": "n", "\r": "r", "\t": "t", "\x1b": "e"}
END = "***END OF DUMP***\n"


@dataclass
class Object:
    name: str
    numbers: dict[str, int]
    attributes: str

    def is_a(self, kind: int) -> bool:
        return self.numbers["flags"] & (TYPE_BITS | GOING) == kind

    def attribute(self, number: int | None) -> str:
        """As in the game, one that is not set is empty."""
        found = re.search(rf'^>{number}\n(".*")$', self.attributes, re.MULTILINE)
        # A value may begin with its owner and flags.
        return re.sub(r"^\x01\d+:\d+:", "", unquoted(found[1])) if found else ""


class Flatfile:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_text("utf-8", "surrogateescape")
        if not is_flatfile(path) or not text.endswith(END):
            raise SystemExit(f"{path} is no whole TinyMUX flatfile. The game's @dump/flatfile makes one.")
        self.header, *parts = re.split(r"^!(\d+)\n", text.removesuffix(END), flags=re.MULTILINE)
        self.objects: dict[int, Object] = {}
        for number, record in zip(parts[::2], parts[1::2], strict=True):
            name, *numbers, attributes = record.split("\n", len(COLUMNS) + 1)
            by_column = dict(zip(COLUMNS, map(int, numbers), strict=True))
            self.objects[int(number)] = Object(name, by_column, attributes.removesuffix("<\n"))

    def named(self, kind: int, name: str) -> list[int]:
        """By name, or by number: the game writes 5 as #5."""
        wanted = quoted(name).casefold()
        return [
            number
            for number, each in self.objects.items()
            if each.is_a(kind) and (each.name.casefold() == wanted or name.removeprefix("#") == str(number))
        ]

    def find(self, kind: int, word: str, name: object) -> int:
        found = self.named(kind, str(name))
        if not found:
            raise SystemExit(f'{self.path} has no {word} "{name}".')
        if len(found) > 1:
            raise SystemExit(f'{self.path} has several {word}s "{name}". Give one of the numbers {found}.')
        return found[0]

    def add(self, new: Object, location: int) -> int:
        number = self.next_number()
        self.objects[number] = new
        self._set_count("S", number + 1)
        self.move(number, location)
        return number

    def move(self, number: int, location: int) -> None:
        """What a place holds is a chain: its "contents" is the first, and each names the "next"."""
        moved = self.objects[number].numbers
        for each in self.objects.values():
            for link in ("contents", "next"):
                if each.numbers[link] == number:
                    each.numbers[link] = moved["next"]
        holder = self.objects[location].numbers
        moved |= {"location": location, "next": holder["contents"]}
        holder["contents"] = number

    def next_number(self) -> int:
        return self._count("S")

    def attribute_number(self, field: str) -> int | None:
        known = re.search(rf'^\+A(\d+)\n"\d+:{re.escape(field.upper())}"$', self.header, re.MULTILINE)
        return BUILT_IN_ATTRIBUTES.get(field.lower(), int(known[1]) if known else None)

    def define_attribute(self, field: str) -> int:
        number = self.attribute_number(field)
        if number is None:
            number = self._count("N")
            self._set_count("N", number + 1)
            self.header += f'+A{number}\n"1:{field.upper()}"\n'
        return number

    def save(self) -> None:
        records = (
            f"!{number}\n{each.name}\n"
            + "".join(f"{each.numbers[c]}\n" for c in COLUMNS)
            + f"{each.attributes}<\n"
            for number, each in self.objects.items()
        )
        self.path.write_text(self.header + "".join(records) + END, "utf-8", "surrogateescape")

    def _count(self, letter: str) -> int:
        return int(re.findall(rf"^\+{letter}(\d+)$", self.header, re.MULTILINE)[0])

    def _set_count(self, letter: str, count: int) -> None:
        self.header = re.sub(rf"^\+{letter}\d+$", f"+{letter}{count}", self.header, flags=re.MULTILINE)


def is_flatfile(path: Path) -> bool:
    version = re.match(rb"\+X(\d+)\n", path.read_bytes())
    return version is not None and not int(version[1]) & ATTRIBUTES_ELSEWHERE


def quoted(text: object) -> str:
    return '"' + "".join(f"\\{ESCAPES[each]}" if each in ESCAPES else each for each in str(text)) + '"'


def unquoted(text: str) -> str:
    plain = {letter: character for character, letter in ESCAPES.items()}
    return re.sub(r"\\(.)", lambda escape: plain.get(escape[1], escape[1]), text[1:-1])
