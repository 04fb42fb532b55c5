"""Rooms, items, traits, permissions, saved fields and the built world."""

import pytest

from harness.errors import CouldNotTell
from harness.game import Game
from tests.evennia.rigged import check

SHEET = 'And I type "rigged sheet"\n'
MANA = 'And I set the character\'s mana to "70"\nAnd I set the character\'s max mana to "200"'


def test_a_character_starts_as_the_steps_say(rigged):
    rigged.write(
        "items.toml",
        """
        extends = "rigged.toml"
        items = { lamp = "LAMP", "full lamp" = { id = "lamp", fuel = 9 }, coin = "coin" }
        """,
    )
    tower, dig = 'And the character is in "tower"', 'And I type "dig Pit"\nThen I see "Created room Pit"'
    scenarios = {
        # First, as the trait grows by one a second from the date of seeding.
        "Traits": (
            f'{MANA}\nAnd I set the character\'s luck to "7"',
            f'{SHEET}Then I see the pattern "Mana 7[01] of 200.0, luck 7.0"\nAnd I wait "4" turns\n'
            'And the character\'s saved mana is between "85" and "95"',
            "",
        ),
        "A room by its key": (tower, 'Then I see "Tower"\nAnd the character\'s saved room is "Tower"', ""),
        "A room by an alias": ('And the character is in "pantry"', 'Then I see "Closet"', ""),
        "A room by its number": ('And the character is in "3"', 'Then I see "Closet"', ""),
        "Another room": (tower, 'Then the character\'s saved room is "Limbo"', "Tower"),
        "A script of the built world runs": (tower, 'Then within "3" turns I see "The bell rings."', ""),
        "Items": (
            'And the character carries "lamp"\nAnd the character carries "full lamp"\n'
            'And the character carries "coin"',
            f'{SHEET}Then I see "fuel [3, 9, None]"',
            "",
        ),
        "A builder": (
            'And I set the character\'s permissions to "Builder, Helper"',
            f'{dig}\nAnd the character\'s saved permissions is "Builder, Helper, Player"',
            "",
        ),
        "No builder": ("", dig, "is not available"),
        "The admin": (
            "",
            'And the admin types "set Ann/hp = 12"\nThen after "1" turns I have a current HP of "12"\n'
            'And the character\'s saved HP is "13"',
            "is 12, expected 13",
        ),
    }
    check(rigged, scenarios, "items.toml")


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        (lambda game: game.set_room("Towr"), 'no room "Towr". Did you mean "Tower"'),
        (lambda game: game.set_room("Closet"), 'Several rooms are called "Closet": #3, #4'),
        (lambda game: game.add_item("lamp_p"), 'no prototype "lamp_p". Did you mean'),
        (lambda game: game.set_field("mana", 51), 'The trait "mana" cannot be "51": Evennia made it 50'),
        (lambda game: game.set_field("luck", "high"), 'The trait "luck" cannot be "high"'),
    ],
    ids=["unknown room", "two rooms", "part of a key", "beyond a bound", "no number"],
)
def test_what_the_game_cannot_hold_stops_the_scenario(rigged, seed, message):
    with pytest.raises(CouldNotTell, match=message), Game("rigged.toml", project=rigged.path) as game:
        game.add_character("Ann")
        seed(game)
        game.start()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("digg Pit", "refused \"digg Pit\", of HARNESS_BUILD:\n *Command 'digg Pit' is not available"),
        pytest.param("batchcommand nowhere", "could not load", marks=pytest.mark.soak),
        pytest.param("py 1 / 0", "ZeroDivisionError", marks=pytest.mark.soak),
        pytest.param("batchcode broken", "ZeroDivisionError", marks=pytest.mark.soak),
        pytest.param("create box\\ndestroy box", "ends with a question", marks=pytest.mark.soak),
    ],
)
def test_a_build_that_goes_wrong_stops_the_scenario(evennia_project, line, message):
    evennia_project.write("game/world/broken.py", "#CODE\n1 / 0\n")
    evennia_project.write("bad.toml", f'extends = "game.toml"\nserver.env.HARNESS_BUILD = "{line}"\n')
    with pytest.raises(CouldNotTell, match=message), Game("bad.toml", project=evennia_project.path) as game:
        game.start()
