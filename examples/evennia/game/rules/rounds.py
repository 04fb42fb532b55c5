"""One round for the whole game. Evennia calls `at_server_start`."""

import evennia
from evennia.utils import delay

ROUND_SECONDS = 5


def at_server_start() -> None:
    # turnbattle's ticker starts now. Were a round due at the same instant, either might come first.
    delay(ROUND_SECONDS / 2, start_rounds)


def start_rounds() -> None:
    evennia.TICKER_HANDLER.add(ROUND_SECONDS, play_round, persistent=False)
    play_round()


def play_round() -> None:
    for session in evennia.SESSION_HANDLER.get_sessions():
        if session.puppet:
            session.puppet.at_round()
