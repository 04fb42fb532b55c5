"""A game with known odds. Usage: arena.py HOST PORT

"kill WEAPON" starts a fight with a rat of 30 HP. Each round the player rolls the weapon's dice, and then
a rat that is still alive bites for 1. ARENA_DAMAGE multiplies the dice, ARENA_WASTE rolls once more
and ignores it, and with ARENA_CRASH the game dies on a 6. ARENA_SEED fixes the dice, whatever the seed.
"""

import os
import random
import select
import socket
import sys
import time

WEAPONS = {"dagger": (1, 6), "sword": (2, 6), "wand": (10, 1)}
ROUND = 5


def roll(count, sides):
    if "ARENA_WASTE" in os.environ:
        random.random()
    return sum(random.randint(1, sides) for _ in range(count)) * float(os.environ.get("ARENA_DAMAGE", 1))


class Player:
    def __init__(self, connection):
        self.connection, self.lines, self.hp, self.rat, self.weapon = connection, 0, 100, 0, None
        connection.sendall(b"Name: ")

    def say(self, text):
        self.connection.sendall(f"{text}\r\nHP: {self.hp}/100> ".encode())

    def obey(self, verb="", *words):
        self.lines += 1
        if self.lines == 1:
            self.connection.sendall(b"Command: ")
        elif verb == "kill":
            self.rat, self.weapon = 30, WEAPONS[words[0]]
            self.say("You attack.")
        elif verb == "roll":
            if (rolled := roll(1, 6)) == 6 and "ARENA_CRASH" in os.environ:
                os._exit(3)
            self.say(f"You roll {rolled:g}.")
        elif verb == "pick":
            self.say(f"You pick {random.choice(words)}.")
        else:
            self.say("Welcome.")

    def play_round(self):
        text = ""
        if self.rat > 0:
            self.rat -= roll(*self.weapon)
            self.hp -= self.rat > 0
            text = "The rat bites." if self.rat > 0 else "The rat dies."
        self.say(f"{text} (round)")


def receive(connection):
    try:
        return connection.recv(4096)
    except ConnectionResetError:
        return b""


def main():
    if "ARENA_SEED" in os.environ:
        random.seed(1)
    listener, players = socket.create_server((sys.argv[1], int(sys.argv[2]))), {}
    print("Listening on", flush=True)
    due = time.monotonic() + ROUND
    while True:
        for ready in select.select([listener, *players], [], [], max(0, due - time.monotonic()))[0]:
            if ready is listener:
                connection, _ = listener.accept()
                players[connection] = Player(connection)
            elif data := receive(ready):
                for line in data.decode().splitlines():
                    players[ready].obey(*line.split())
            else:
                del players[ready]
        if time.monotonic() >= due:
            due += ROUND
            for player in players.values():
                if player.lines > 1:
                    player.play_round()


main()
