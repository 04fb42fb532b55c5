"""Pairs for the phrases that do something: each has its effect, or says why it cannot."""

from tests.steps.pair import (
    ANN,
    AT_MENU,
    BALM,
    ENTER,
    GMCP_PROFILE,
    LOG_ON,
    MINIMAL,
    PLAY,
    PLAYING,
    START,
    STARTED,
    WORLD_PROFILE,
    Pair,
    playing_with,
    refused,
)

HEALER = (*ANN, 'I use the "healer" database', *PLAY, 'I type "cure"', 'I choose "Brom"')
SHOW_EFFECTS = (*PLAY, 'I type "show effects"')
ON_TURN_1 = (*PLAYING, 'I wait "1" turn')
OFF = (*PLAYING, "I log off")
STOPPED = (*STARTED, "the server is stopped")

SEEDING = [
    refused(
        'the character is in "temple"',
        ANN,
        then=(*PLAY, 'I type "look"', 'I see "dungeon level 3"', 'the character\'s saved room is "temple"'),
        false_as=("temple", "tempel"),
        says='There is no room "tempel". Did you mean "temple"',
        profile=WORLD_PROFILE,
    ),
    refused(
        'the character carries "balm"',
        ANN,
        then=(START, 'the query "SELECT EffectSlot FROM PlayerEffects" returns "7"'),
        false_as=("balm", "bam"),
        says='There is no item "bam"',
        profile=WORLD_PROFILE,
    ),
    refused(
        'the date is "2031-12-31 23:59"',
        ANN,
        then=(*PLAY, 'I wait "1" minute', "I log off", 'the server logs the pattern "2032.*Saved Ann"'),
        false_as=("12-31", "02-30"),
        says="is not a date",
    ),
    refused(
        MINIMAL,
        (),
        then=(START, 'the "Account" table has no rows'),
        false_as=("minimal", "minimul"),
        says='"minimal"',
    ),
    refused(
        'I add player and character "Ann"',
        (MINIMAL,),
        then=(START, LOG_ON, 'I see "Current Character: Ann_name"'),
        false_after=ANN,
        says='"Ann" has been added already',
    ),
    refused(
        "I add a random player and character",
        (MINIMAL,),
        then=(START, "I log on", 'I see the pattern "Current Character: [A-Za-z]{5,}_name"'),
        false_after=STARTED,
        says="the server has already been started",
    ),
    refused(
        "I add these characters:",
        (MINIMAL,),
        then=(START, "I log on", ENTER, '"Bob" has a HP of "5"', '"Bob" has a max HP of "40"'),
        false_as=("name", "who"),
        says='needs a column "name"',
    ),
    refused(
        'I set the character\'s current HP to "1"',
        ANN,
        then=(*PLAY, 'I have a HP of "1"'),
        false_as=("current HP", "stamna"),
        says='There is no field "stamna". Did you mean "stamina"',
    ),
    refused(
        'I give the character a permanent bless effect of "2"',
        ANN,
        then=(*SHOW_EFFECTS, 'I see "Bless (2) [permanent]"'),
        false_as=('"2"', '"two"'),
        says='"two" is not a whole number',
    ),
    refused(
        'I give the character a balm effect of "20" for "3" turns',
        BALM[:-1],
        then=(*SHOW_EFFECTS, 'I see "Balm (5) [00:00:15]"'),
        false_as=("balm", "blam"),
        says='There is no effect "blam". Did you mean "Balm"',
    ),
    refused(
        "I give the character these effects:",
        ANN,
        then=(*SHOW_EFFECTS, 'I see "Bless (1) [permanent]"', 'I see "Venom (4) [00:00:15]"'),
        false_as=("permanent", "for ever"),
        says='"for ever" is not a number',
    ),
    refused(
        'I add these rows to the "PlayerEffects" table:',
        ANN,
        then=(*SHOW_EFFECTS, 'I see "Acid (4) [00:00:10]"'),
        false_as=("Amount", "Amuont"),
        false_then=(START,),
        says="Amuont",
    ),
    refused(
        'I set the server setting "round_seconds" to "2"',
        BALM,
        # A server that kept its 5 s rounds would have played only one in this time.
        then=(*PLAY, 'the server runs for "3" turns', 'I have a HP of "22"'),
        false_as=("round_seconds", "round_secs"),
        says='Did you mean "round_seconds"',
    ),
]

SERVER = [
    refused(
        'the server is down for "3" days',
        (*BALM, 'the date is "2031-12-30 12:00"', *PLAY),
        then=('the server logs the pattern "2032.*SystemGo"', LOG_ON, ENTER),
        false_as=("days", "dais"),
        says='"dais" is no unit of time',
    ),
    refused(
        "the server is reloaded",
        PLAYING,
        then=('within "1" turn I see "Root_name says: again"',),
        false_after=BALM,
        says="before the server runs",
        profile=WORLD_PROFILE,
    ),
    refused(START, BALM, then=(LOG_ON,), false_after=STARTED, says="has already been started"),
    refused(
        "the server is stopped",
        ON_TURN_1,
        then=("I am disconnected", 'the character\'s saved HP is "18"'),
        false_after=STOPPED,
        says="Cannot stop the server: it is not running",
    ),
    refused(
        "the server is killed",
        ON_TURN_1,
        then=("I am disconnected", 'the character\'s saved HP is "1"'),
        false_after=STOPPED,
        says="Cannot kill the server: it is not running",
    ),
    refused(
        "the server is restarted",
        ON_TURN_1,
        then=("I am disconnected", 'the character\'s saved HP is "18"', "I log on"),
        false_after=BALM,
        says="Add the step: the server is started",
    ),
    refused(
        'the server runs for "3" turns',
        PLAYING,
        then=("I drop the connection", 'the character\'s saved HP is "22"'),
        false_as=('"3"', '"-3"'),
        says="cannot be negative",
    ),
    Pair(
        "the server crashes",
        (*PLAY, 'I type "crash"'),
        false_after=PLAY,
        says="The server did not crash",
        profile=GMCP_PROFILE,
    ),
]

PLAYING_PAIRS = [
    refused(
        "the admin logs on",
        PLAYING,
        then=('the admin has a max HP of "99"', 'I have a max HP of "30"'),
        false_after=STOPPED,
        says="the server is not running",
        profile=WORLD_PROFILE,
    ),
    Pair(
        'I type "north" until I see "worn off"',
        PLAYING,
        then=('"Ann" has a HP of "22"',),
        false_as=('off"', 'of", at most "2" times'),
        false_after=playing_with("bless", 1, 9),
        says='Typed "north" 2 times. Did not see "worn of"',
    ),
    Pair(
        LOG_ON,
        STARTED,
        then=('I see "Current Character: Ann_name"',),
        false_as=("Ann", "Nobody"),
        says='The server refused "Nobody": That account name was not found.',
    ),
    Pair(
        'I log on as "Ann" with the password "harness-pw-7391"',
        STARTED,
        then=('I see "Current Character: Ann_name"',),
        false_as=("harness-pw-7391", "guesswork"),
        says='The server refused "Ann": Invalid password.',
    ),
    refused(
        "I log on",
        OFF,
        then=('"Ann" sees "Current Character: Ann_name"',),
        false_after=AT_MENU,
        says='"Ann" is already connected',
    ),
    refused(
        "I connect",
        STARTED,
        then=('"Ann" sees "Login: "', '"Ann" does not see "Password"'),
        false_after=AT_MENU,
        says='"Ann" is already connected',
    ),
    Pair(
        'I create the account "newcomer" with the character "Newcomer"',
        STARTED,
        then=(ENTER, 'the query "SELECT name FROM Player WHERE account = \'newcomer\'" returns "Newcomer"'),
        false_as=('"Newcomer"', '"R2D2"'),
        says="That name is invalid.",
    ),
    refused(
        "I create a random account and character",
        (MINIMAL, START),
        then=(ENTER, 'the query "SELECT count(*) FROM Player" returns "1"'),
        false_after=(MINIMAL,),
        says="Add the step: the server is started",
    ),
    refused(
        ENTER,
        AT_MENU,
        then=('"Ann" has a HP of "16"',),
        false_after=PLAYING,
        says='"Ann" is already in the game',
    ),
    refused(
        'I type "look"',
        PLAYING,
        then=('"Ann" sees "You are in the meadow"',),
        false_after=STARTED,
        says='"Ann" has not logged on',
    ),
    refused(
        'I wait "2" turns',
        PLAYING,
        then=('after "0" turns "Ann" has a HP of "20"',),
        false_as=('"2"', '"2.5"'),
        says='"2.5" is not a whole number',
    ),
    Pair(
        "I log off",
        PLAYING,
        then=('"Ann" is disconnected', '"Ann"\'s saved HP is "16"', 'the server logs "Saved Ann_name."'),
        false_after=(
            *ANN,
            'I give the character a venom effect of "4" for "3" turns',
            *PLAY,
            'I wait "1" turn',
        ),
        says="You must wait three rounds after taking damage to quit.",
    ),
    refused(
        "I drop the connection",
        PLAYING,
        then=('"Ann"\'s saved HP is "16"', '"Ann" never sees "Conference Room A"'),
        false_after=OFF,
        says='"Ann" is no longer connected',
    ),
    Pair(
        "I am disconnected",
        (*AT_MENU, 'I choose "Disconnect"'),
        false_after=AT_MENU,
        says='"Ann" is still connected',
    ),
]

MENUS = [
    Pair(
        'I choose "View Account"',
        AT_MENU,
        then=('"Ann" sees "Account: Ann"',),
        false_as=("View", "Veiw"),
        says='The menu has no row "Veiw Account". Did you mean "View Account"',
    ),
    Pair(
        "I choose these rows:",
        HEALER,
        then=('"Ann" sees "That will be 40 gold."',),
        false_as=("Rash", "Plague"),
        says="is greyed, so it cannot be chosen",
    ),
    Pair('I see that "Plague" is greyed', HEALER, false_as=("Plague", "Palsy"), says="is not greyed"),
    Pair('I see that "Fever" is not greyed', HEALER, false_as=("Fever", "Plague"), says="is greyed"),
]

PAIRS = [*SEEDING, *SERVER, *PLAYING_PAIRS, *MENUS]
