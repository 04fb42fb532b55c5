"""A fairground whose attractions break. Usage: game.py HOST PORT ATTRACTIONS, which are joined by commas.

A verb may be abbreviated, as in Diku.
"""

import os
import select
import socket
import sys
import time
from pathlib import Path

ROUND = 5
attractions = sys.argv[3].split(",")
players = {}
fuse = None
tumblers = 0


class Player:
    def __init__(self, wire):
        self.wire, self.name, self.hp, self.unread = wire, None, 10, b""
        self.fainted = False

    def tell(self, text, end=""):
        self.wire.sendall(f"{text}\r\nHP: {self.hp}/10> {end}".encode())


def pick(number):
    return ["ball", "club", "ring"][abs(int(number)) // 1000] if number.lstrip("-").isdigit() else "air"


def juggle(player, rest):
    return f"You juggle the {pick(rest)}."


def toss(player, rest):
    return f"You toss the {pick(rest)}."


def sing(player, rest):
    if len(rest) > 200:
        print(f"ERROR: {player.name} cannot sing {rest[:30]}", flush=True)
    return "La la."


def feast(player, rest):
    player.hp += 1
    return "You are full."


def light(player, rest):
    global fuse
    fuse = fuse or 2
    return "It fizzes."


def inventory(player, rest):
    light(player, rest)
    player.tell("")  # A bare prompt does not prove that it was answered.


def faint(player, rest):
    global fuse
    fuse, player.fainted = 9, True
    player.tell("")


def ponder(player, rest):
    while True:
        pass


def doze(player, rest):
    time.sleep(10**8)


def detonate(player, rest):
    raise RuntimeError("boom")


def mix(player, rest):
    if "acid" in rest.split():
        raise RuntimeError("fumes")
    return "Try: mix acid, or mix the acid."


def babble(player, rest):
    while True:
        print("blah " * 1000)


def halt(player, rest):
    sys.exit(0)


def leave(player, rest):
    del players[player.wire]
    player.wire.close()


def gamble(player, rest):
    if not Path(os.environ["GAMBLED"]).exists():
        Path(os.environ["GAMBLED"]).touch()
        raise RuntimeError("once in a lifetime")
    return "You lose."


def turn(colour):
    global tumblers
    if (tumblers, colour) == (0, "red"):
        tumblers = 1
    elif (tumblers, colour) == (1, "blue"):
        tumblers = 2
    elif (tumblers, colour) == (2, "grey"):
        tumblers = 3
    elif (tumblers, colour) == (3, "pink"):
        tumblers = 4
    elif (tumblers, colour) == (4, "blue"):
        raise RuntimeError("the safe is open")
    else:
        tumblers = 0
    return "Nothing happens."


ALL = (juggle, toss, sing, feast, light, inventory, ponder, doze, detonate, mix, halt, leave, gamble)
ALL += (babble, faint)
verbs = {verb.__name__: verb for verb in ALL if verb.__name__ in attractions}
if "safe" in attractions:
    colours = ("red", "blue", "grey", "pink", "teal", "gold", "cyan")
    verbs |= {colour: lambda *_, colour=colour: turn(colour) for colour in colours}
listed = " ".join([*verbs, *(["det"] if "detonate" in verbs else [])])
verbs = {"help": lambda *_: listed, "look": lambda *_: "A fairground.", **verbs}
if "secret" in attractions:
    verbs["zzplugh"] = detonate


def hear(player, line):
    word, _, rest = line.partition(" ")
    verb = next((verbs[name] for name in verbs if word and name.startswith(word)), None)
    if player.name is None:
        player.name = line
        player.tell("Welcome.")
    elif player.fainted:
        player.tell("")
    elif "asleep" in attractions:
        player.tell("In your dreams, or what?")
    elif reply := (verb(player, rest) if verb else "Huh, what was that?"):
        player.tell(reply)


def read(player):
    try:
        received = player.wire.recv(4096)
    except ConnectionError:
        received = b""
    if not received:
        leave(player, "")
        if players and "crowd" in attractions:
            raise RuntimeError("somebody was watching")
    *lines, player.unread = (player.unread + received).split(b"\r\n")
    for line in lines:
        hear(player, line.decode())


def play_round():
    global fuse
    if fuse:
        fuse -= 1
        if not fuse:
            raise RuntimeError("bang")
    for player in players.values():
        if player.name:
            player.tell("", "(round)")


listener = socket.create_server((sys.argv[1], int(sys.argv[2])))
print("Listening", flush=True)
due = time.monotonic() + ROUND
while True:
    for wire in select.select([listener, *players], [], [], max(0, due - time.monotonic()))[0]:
        if wire is listener:
            new, _ = listener.accept()
            new.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            players[new] = Player(new)
            new.sendall(b"Name: ")
        else:
            read(players[wire])
    if time.monotonic() >= due - 1e-7:
        due += ROUND
        play_round()
