"""A game whose habits are chosen by flags. HP starts at 10 and rises by 1 each round."""

import argparse
import heapq
import itertools
import os
import select
import signal
import socket
import sys
import textwrap
import time

parser = argparse.ArgumentParser()
parser.add_argument("--port", type=int)
parser.add_argument("--round", type=float, default=5)
parser.add_argument("--first-round", type=float, help="after entering; a whole round by default")
parser.add_argument("--drift", type=float, default=0, help="added to every round")
parser.add_argument("--latency", type=float, default=0, help="of every reply in the game")
parser.add_argument(
    "--rounds-send", choices=["prompt", "nothing", "tick", "changes", "msdp", "gmcp"], default="prompt"
)
parser.add_argument("--prompt", default="HP: {hp}/30> ")
parser.add_argument("--regen-every", type=int, default=1)
parser.add_argument("--chatter", type=float, help="a line and a prompt, once, this long after entering")
parser.add_argument("--echo", action="store_true")
parser.add_argument("--motd", action="store_true")
parser.add_argument("--idle-limit", type=float)
parser.add_argument("--pulse", type=float, help="commands run in order, one a pulse; `kick` lags for 7 s")
parser.add_argument("--birds", type=float, help="chatter at this interval")
parser.add_argument("--late-echo", help="this prefix and the command, when it runs")
parser.add_argument("--on-sigterm", choices=["crash", "complain", "lose"])
options = parser.parse_args()

timers, order = [], itertools.count()


def at(when, action, *arguments):
    heapq.heappush(timers, (when, next(order), action, arguments))


class Client:
    def __init__(self, connection):
        self.connection, self.typed = connection, b""
        self.hp, self.rounds, self.queue = 10, 0, []
        self.lines, self.lagged_until, self.asked, self.reporting = [], 0, False, True
        self.on_line = self.on_name
        self.say("Name: ")

    def say(self, text):
        if self.connection.fileno() >= 0:
            self.connection.sendall(text.encode())

    def prompt(self, text=""):
        self.say(text + options.prompt.format(hp=self.hp))

    def report(self, variable, value):
        if options.rounds_send == "msdp":
            self.connection.sendall(b"\xff\xfa\x45\x01%s\x02%d\xff\xf0" % (variable, value))
        if options.rounds_send == "gmcp" and variable == b"HEALTH" and self.reporting:
            self.connection.sendall(b'\xff\xfa\xc9Char.Vitals {"hp": %d}\xff\xf0' % value)

    def on_name(self, line):
        self.name = line
        self.on_line = self.on_password
        self.say("Password: ")

    def on_password(self, line):
        print(f"password {line}", flush=True)
        if line == "wrong":
            self.say("No such luck.\r\nName: ")
        elif options.motd:
            self.on_line = self.on_motd
            self.say("[Press return] ")
        else:
            self.on_motd("")

    def on_motd(self, line):
        self.on_line = self.on_menu
        self.say("Command: ")

    def on_menu(self, line):
        self.on_line = self.on_command
        self.heard_at = time.monotonic()
        self.prompt()
        self.report(b"HEALTH", self.hp)
        self.report(b"HEALTH_MAX", 30)
        first = time.monotonic() + (options.first_round or options.round + options.drift)
        at(first, self.on_round, first)
        if options.pulse:
            at(time.monotonic() + options.pulse, self.on_pulse)
        if options.birds:
            at(time.monotonic() + options.birds, self.on_bird)
        if options.chatter:
            at(time.monotonic() + options.chatter, self.prompt, "\r\nA bird sings.\r\n")

    def on_pulse(self):
        at(time.monotonic() + options.pulse, self.on_pulse)
        if self.lines and time.monotonic() >= self.lagged_until:
            self.obey(self.lines.pop(0))

    def on_bird(self):
        at(time.monotonic() + options.birds, self.on_bird)
        self.prompt("\r\nA bird sings.\r\n")

    def on_round(self, due):
        at(due + options.round + options.drift, self.on_round, due + options.round + options.drift)
        if options.idle_limit and due - self.heard_at > options.idle_limit:
            self.close()
        self.rounds += 1
        healed = self.rounds % options.regen_every == 0
        self.hp += healed
        if self.queue:
            self.hp += 5
            self.say(self.queue.pop(0))
        self.report(b"HEALTH", self.hp)
        if options.rounds_send == "tick":
            self.say("\r\n--- tick ---\r\n")
        if options.rounds_send in ("prompt", "tick") or (options.rounds_send == "changes" and healed):
            self.prompt("\r\n")

    def on_command(self, line):
        self.heard_at = time.monotonic()
        if options.echo:
            self.say(line + "\r\n")
        if options.pulse:
            self.lines.append(line)
        elif options.latency:
            at(time.monotonic() + options.latency, self.obey, line)
        else:
            self.obey(line)

    def obey(self, line):
        line = self.last_line = self.last_line if line == "again" else line
        verb, _, rest = line.partition(" ")
        if options.late_echo is not None:
            self.say(f"{options.late_echo}{line}\r\n")
        if self.asked:
            self.asked = False
            self.prompt("Sold.\r\n" if line == "y" else "You keep it.\r\n")
        elif line == "sell":
            self.asked = True
            self.say("Really sell it? (y/n) ")
        elif line == "die":
            self.on_line = self.on_name
            self.say("You are dead.\r\nName: ")
        elif line == "kick":
            self.lagged_until = time.monotonic() + 7
            self.prompt("You kick.\r\n")
        elif line == "reload":
            for index, (when, *rest) in enumerate(timers):
                timers[index] = (when + 1.4, *rest[:2], tuple(due + 1.4 for due in rest[2]))
            self.prompt("Back.\r\n")
        elif line == "time":
            self.prompt("It is noon.\r\n")
        elif line == "score":
            self.say(f"Health {self.hp}, and in good spirits.\r\n")
        elif line == "brew":
            self.prompt("You light the fire.\r\n")
            at(time.monotonic() + 2 * options.round, self.prompt, "It boils.\r\n")
        elif verb == "hit":
            victim = next(client for client in clients.values() if client.name == rest)
            victim.hp -= 5
            victim.prompt(f"\r\n{self.name} hits you.\r\n")
            self.prompt("You hit.\r\n")
        elif verb == "hex":
            next(client for client in clients.values() if client.name == rest).hp -= 5
            self.prompt("You mutter.\r\n")
        elif verb == "recite":
            lines = [part for verse in rest.split("/") for part in textwrap.wrap(verse, 80)]
            self.prompt("\r\n" + "".join(f"{part}\r\n" for part in lines))
        elif verb == "log":
            sys.stdout.write(rest.replace("|", "\n"))
            sys.stdout.flush()
            self.prompt("Noted.\r\n")
        elif verb == "garble":
            self.reporting = False
            self.connection.sendall(b"\xff\xfa\xc9Char.Vitals {hp: \xff\xf0Garbled.\r\n")
        elif line == "hurt":
            self.hp -= 3
            self.prompt("Ouch.\r\n")
        elif line == "secretly hurt":
            self.hp -= 3
            self.say("Ouch.\r\n")
        elif line == "bandage":
            self.queue.append("You feel better.\r\n")
        elif line == "pray":
            self.queue.append("You are heard.\r\n")
        elif line == "ponder":
            at(time.monotonic() + options.round / 4, self.prompt, "An idea!\r\n")
        elif line == "stammer":
            self.say("HP: 1")
            at(time.monotonic() + 0.01, self.say, "6/30> ")
        elif line == "crash":
            print("out of cheese", flush=True)
            os._exit(3)
        elif line == "retire":
            at(time.monotonic() + 60, os._exit, 0)
            self.prompt("In a minute.\r\n")
        elif line == "hang":
            select.select([], [], [])
        elif line == "quit":
            self.close()
        elif line != "ignore":
            self.prompt("Nothing happens.\r\n")

    def close(self):
        clients.pop(self.connection, None)
        self.lines.clear()
        self.connection.close()

    def read(self):
        try:
            data = self.connection.recv(4096)
        except ConnectionResetError:
            data = b""
        if not data:
            self.close()
        *lines, self.typed = (self.typed + data).split(b"\r\n")
        for line in lines:
            self.on_line(line.decode())


def on_sigterm(*_):
    if options.on_sigterm == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    print("ERROR: Received SIGTERM" if options.on_sigterm == "complain" else "ERROR: cannot save", flush=True)
    os._exit(1)


if options.on_sigterm:
    signal.signal(signal.SIGTERM, on_sigterm)
listener = socket.create_server(("127.0.0.1", options.port))
clients = {}
print("Listening on", options.port, flush=True)
while True:
    timeout = max(0, timers[0][0] - time.monotonic()) if timers else None
    for ready in select.select([listener, *clients], [], [], timeout)[0]:
        if ready is listener:
            connection, _ = listener.accept()
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            clients[connection] = Client(connection)
        else:
            clients[ready].read()
    while timers and timers[0][0] <= time.monotonic() + 1e-7:
        _, _, action, arguments = heapq.heappop(timers)
        action(*arguments)
