"""Pairs for the phrases that check something. Where it can be, the false one is off by one."""

from tests.steps.pair import ANN, GMCP_PROFILE, PLAY, PLAYING, STARTED, Pair, playing_with

ON_TURN_3 = (*PLAYING, 'I wait "3" turns')
BLIND = playing_with("blind")
ABOUT_TO_DIE = playing_with("venom", 30)
SAVED = (*PLAYING, "I drop the connection")

VITALS = [
    Pair('I have a current HP of "16"', PLAYING, false_as=("16", "17"), says="is 16, expected 17"),
    Pair(
        'after "1" turns I have a current HP of "18"',
        PLAYING,
        false_as=("18", "20"),
        says="after turn 1 is 18, expected 20",
    ),
    Pair(
        'within "5" turns I have a current HP of at least "21"',
        PLAYING,
        false_as=('"5"', '"2"'),
        says="was not at least 21 within 2 turns",
    ),
    Pair('after "2" turns my HP has changed by "+4"', PLAYING, false_as=("+4", "-4"), says="-4"),
    Pair(
        'my max HP is unchanged for "4" turns',
        PLAYING,
        false_after=playing_with("HitsMax", 4, 4),
        says="after turn 4 is 34, expected 38",
    ),
    Pair(
        "I have this timeline:",
        PLAYING,
        false_as=("21 and 23", "23 and 25"),
        says="after turn 3 is 22, expected between 23 and 25",
    ),
    Pair(
        '"hp < max_hp" holds on every turn',
        PLAYING,
        then=('I wait "3" turns',),
        false_as=("max_hp", "22"),
        false_then=('I wait "2" turns', 'I wait "1" turn'),
        says="does not hold on turn 3: hp is 22",
    ),
]

TEXT = [
    Pair(
        'I see "worn off" "1" times',
        PLAYING,
        false_as=('"1"', '"0"'),
        false_after=(*PLAYING, 'I wait "3" turns'),
        says="is 1, expected 0",
    ),
    Pair(
        'typing "say hi" "5" times shows "You say" between "4" and "6" times',
        PLAYING,
        false_as=('"5"', '"3"'),
        says="is 3, expected between 4 and 6",
    ),
    Pair(
        r'I remember "The (\w+) spell" as "spell"',
        PLAYING,
        then=('"Ann" types "say {spell}{other}"', '"Ann" sees "say: Balm{other}"'),
        false_after=playing_with("bless", 1, 9),
        says="Did not see the pattern",
    ),
    Pair(
        'I see "spell has worn off"',
        PLAYING,
        false_after=(*ON_TURN_3, 'I type "look"'),
        says='Did not see "spell has worn off" after typing "look"',
    ),
    Pair('I do not see "You are blind"', PLAYING, false_after=BLIND, says='Saw "You are blind"'),
    Pair(r'I see the pattern "The \w+ spell"', PLAYING, false_as=("w", "d"), says="Did not see the pattern"),
    Pair('I do not see the pattern "blind|deaf"', PLAYING, false_after=BLIND, says="Saw the pattern"),
    Pair('within "4" turns I see "worn off"', PLAYING, false_as=("4", "2"), says="within 2 turns"),
    Pair(
        'within "4" turns I see the pattern "Balm.*off"', PLAYING, false_as=("4", "2"), says="within 2 turns"
    ),
    Pair('I do not see the pattern "Balm.*off" on turn "2"', PLAYING, false_as=("2", "3"), says="on turn 3"),
    Pair('I see "worn off" on turn "3"', PLAYING, false_as=("3", "4"), says="It came on turn 3"),
    Pair(
        'I do not see "worn off" on turn "2"', PLAYING, false_as=("2", "3"), says='Saw "worn off" on turn 3'
    ),
    Pair('I see the pattern "Balm.*off" on turn "3"', PLAYING, false_as=("3", "4"), says="It came on turn 3"),
    Pair(
        'I never see "You have been slain"',
        ON_TURN_3,
        false_after=ABOUT_TO_DIE,
        false_then=('"Ann" waits "1" turn',),
        says="on turn 1, and expected never to",
    ),
    Pair(
        'I never see the pattern "slain|died"',
        ON_TURN_3,
        false_after=(*ABOUT_TO_DIE, 'I wait "1" turn', 'I type "look"'),
        says="on turn 1, and expected never to",
    ),
]

CREATURES = [
    Pair(
        'the "dummy" has a current HP of "100"',
        (*ANN, 'I use the "yard" database', *PLAY),
        false_after=(*ANN, 'I use the "yard" database', *PLAY, 'I type "direct 1"'),
        says="HP is 99, expected 100",
    ),
    Pair(
        'my GMCP value "Char.Vitals.hp" is "16"',
        PLAY,
        false_after=(*PLAY, 'I type "trip"'),
        says="The GMCP value Char.Vitals.hp is 15, expected 16",
        profile=GMCP_PROFILE,
    ),
]

LOG = [
    Pair('the server logs "balm catch-up +2"', PLAYING, false_as=("+2", "+3"), says="log does not have"),
    Pair(r'the server logs the pattern "balm \+\d+"', PLAYING, false_as=(r"\+", "-"), says="does not have"),
    Pair(
        'the server has not logged "acid"',
        ON_TURN_3,
        false_after=(*playing_with("acid"), 'I wait "1" turn'),
        says="acid -5 = 25",
    ),
    Pair(
        'the server never logs "acid"',
        ON_TURN_3,
        false_after=playing_with("acid"),
        false_then=('I wait "1" turn',),
        says="acid -5 = 25",
    ),
    Pair(
        'the server logs the error "caster"',
        playing_with("dog follow"),
        false_after=PLAYING,
        says='"caster"',
    ),
]

DATABASE = [
    Pair('the character\'s saved HP is "16"', SAVED, false_after=PLAYING, says="is 1, expected 16"),
    Pair(
        '"Ann"\'s saved max HP is "30"',
        (*ANN, "I add these characters:\n| name | max HP |\n| Bob | 40 |", "the server is started"),
        false_as=("Ann", "Bob"),
        says='The saved max HP of "Bob" is 40, expected 30',
    ),
    Pair('the "Player" table has these rows:', SAVED, false_as=("16", "17"), says="| Ann_name | 16 "),
    Pair('the "Illness" table has no rows', STARTED, false_as=("Illness", "Player"), says="Ann_name"),
    Pair(
        'the query "SELECT count(*) FROM Player" returns "1"',
        STARTED,
        false_as=('"1"', '"0"'),
        says="is 1, expected 0",
    ),
    Pair(
        'the query "SELECT name, hitsMax FROM Player" returns these rows:',
        STARTED,
        false_after=(*ANN, 'I add player and character "Bob"', "the server is started"),
        says="| Bob_name | 30 ",
    ),
    Pair(
        'the query "SELECT name FROM Player WHERE hits > 20" returns no rows',
        SAVED,
        false_as=("20", "15"),
        says="Ann_name",
    ),
    Pair(
        'the query "SELECT name FROM Player WHERE hits < 0" returns no rows on any turn',
        PLAYING,
        then=('I wait "2" turns',),
        false_as=("< 0", "< 2"),
        false_then=('I wait "1" turn',),
        says="does not hold on turn 1",
    ),
]

PAIRS = [*VITALS, *TEXT, *CREATURES, *LOG, *DATABASE]
