"""A small game that writes down what truly happened, and when.

Arguments: a port, a SQLite file, the file for the truth, and habits such as "pulsed=1 slow=lag". Times are
milliseconds. A line of the truth is a time, a kind, a player, the number of the command that caused it, and
text, with tabs between. An empty line ends a moment: all that happened without a pause.
"""

# The public modules around the first three take longer to import than a scenario takes to play.
import _signal
import _socket
import _sqlite3
import os
import select
import sys
import time

ROUND = 9000
PULSE = 200
CHATTER = 3800
PUSH_DELAY = 600
COLUMNS = 60
BREW_ROUNDS = 2
# The commands that are slow, with their lag. In a game that queues them, each takes a round instead.
SLOW = {"drink": 2200, "hit": 8800, "write": 0, "sneak": 1000, "kick": 0, "fumble": 13000, "overload": 0}
TAPESTRY = "The old tapestry shows a royal hunt in the deep woods of the far north, and a white stag."
OFFER_GMCP = b"\xff\xfb\xc9"


def clock():
    return time.monotonic_ns() // 1_000_000


def wrapped(line):
    cut = line.rfind(" ", 0, COLUMNS + 1)
    return line if len(line) <= COLUMNS else f"{line[:cut]}\r\n{wrapped(line[cut + 1 :])}"


class Player:
    def __init__(self, connection):
        self.connection = connection
        self.name = None
        self.hp = self.max_hp = self.mp = 0
        self.received = b""
        self.output = b"Name: "
        self.unread = []  # commands, each with the time at which the game may read it
        self.queued = []  # slow commands that wait for a round
        self.busy_until = self.entered_at = 0
        self.at_prompt = self.owed_prompt = self.asked = self.subscribed = self.garbled = False
        self.noted = self.push_at = None

    @property
    def vitals(self):
        return f"<HP {self.hp}/{self.max_hp} MP {self.mp}>"

    @property
    def reads_at(self):
        return max(self.unread[0][0], self.busy_until) if self.unread else None


class Game:
    def __init__(self, port, database, truth, habits):
        self.habits = dict(pair.split("=") for pair in habits.split())
        self.listener = _socket.socket()
        self.listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        self.listener.bind(("127.0.0.1", int(port)))
        self.listener.listen()
        self.database = _sqlite3.connect(database, isolation_level=None)
        self.database.execute("PRAGMA synchronous = OFF")
        self.database.execute("PRAGMA journal_mode = MEMORY")
        self.truth = os.open(truth, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.notes = []
        self.now = self.started_at = clock()
        self.round_at = self.now + int(self.habits["phase"])
        self.chatter_at = self.now + CHATTER if self.has("chatter") else None
        self.players = []
        self.kettles = []  # rounds to go, whose it is, and the command that put it on
        self.dummy = 500
        self.cause = 0
        self.commands = os.fstat(self.truth).st_size  # so numbers do not repeat after a restart

    def has(self, habit, *values):
        return self.habits[habit] in (values or ["1"])

    def note(self, kind, who="", text=""):
        self.notes.append(f"{self.now}\t{kind}\t{who}\t{self.cause}\t{text}\n")

    def log(self, text):
        self.note("log", text=text)
        print(text, flush=True)

    def in_game(self):
        return [player for player in self.players if player.name]

    # The loop

    def run(self):
        _signal.signal(_signal.SIGTERM, self.stop)
        self.note("start")
        self.note("dummy", text=self.dummy)
        self.end_moment()
        print("Listening", flush=True)
        while True:
            ready = self.sleep()
            self.now = clock()
            if self.listener.fileno() in ready:
                self.accept()
            for player in self.players[::-1]:  # The newest goes first, as in Diku.
                if player in self.players and player.connection.fileno() in ready:
                    self.receive(player)
                while player in self.players and player.unread and player.reads_at <= self.now:
                    self.read(player)
            if self.chatter_at and self.chatter_at <= self.now:
                self.chatter_at += CHATTER
                for player in self.in_game():
                    self.tell(player, "A bird sings.")
            if self.round_at <= self.now:
                self.round_at += ROUND
                self.play_round()
            self.end_moment()

    def sleep(self):
        poll = select.poll()
        times = [self.round_at, self.chatter_at]
        poll.register(self.listener, select.POLLIN)
        for player in self.players:
            poll.register(player.connection, select.POLLIN)
            times += [player.reads_at, player.push_at]
        return dict(poll.poll(max(0, min(filter(None, times)) - clock())))

    def end_moment(self):
        for player in self.in_game():
            if player.noted != player.vitals:
                player.noted = player.vitals
                self.note("vitals", player.name, f"{player.hp} {player.max_hp} {player.mp}")
                self.plan_push(player)
            if player.push_at and player.push_at <= self.now:
                self.push(player)
            self.prompt(player)
        if self.notes:
            os.write(self.truth, "".join([*self.notes, "\n"]).encode())
            self.notes.clear()
        for player in self.players:
            self.flush(player)

    def stop(self, *_):
        self.now = clock()
        for player in self.players[:]:
            self.close(player)
        self.exit("stop", 0)

    def exit(self, how, status):
        self.note(how)
        self.end_moment()
        os._exit(status)

    # Connections

    def accept(self):
        player = Player(_socket.socket(fileno=self.listener._accept()[0]))
        self.players.append(player)
        if self.habits["vitals"].startswith("pushed"):
            player.output = OFFER_GMCP + player.output

    def receive(self, player):
        try:
            data = player.connection.recv(4096)
        except ConnectionError:
            data = b""
        if not data:
            self.close(player)
            return
        player.received += data
        while b"\xff" in player.received:
            before, _, rest = player.received.partition(b"\xff")
            option, _, after = rest.partition(b"\xff\xf0") if rest[0] == 0xFA else (b"", b"", rest[2:])
            player.received = before + after
            if b"Core.Supports" in option:
                player.subscribed = True
                self.plan_push(player)
        *lines, player.received = player.received.split(b"\r\n")
        for line in map(bytes.decode, lines):
            self.cause = self.commands = self.commands + 1
            if player.name:
                self.note("got", player.name, line)
                self.echo(player, line, "at_once", "marked")
            wait = PULSE - (self.now - self.started_at) % PULSE if self.has("pulsed") else 0
            player.unread.append((self.now + wait, self.cause, line))
        self.cause = 0

    def flush(self, player):
        output, player.output = player.output, b""
        try:
            player.connection.sendall(output) if output else None
        except ConnectionError:
            self.note("undelivered", player.name)

    def close(self, player):
        if player.name:
            self.database.execute("UPDATE hero SET hp = ? WHERE name = ?", (player.hp, player.name))
            self.note("saved", player.name, player.hp)
            self.note("closed", player.name)
        self.players.remove(player)
        self.flush(player)
        player.connection.close()

    # Output

    def tell(self, player, *lines):
        if player.at_prompt:
            player.output += b"\r\n"
        for line in lines:
            self.note("said", player.name, line)
            player.output += f"{wrapped(line) if self.has('wraps') else line}\r\n".encode()
        player.at_prompt, player.owed_prompt = False, True

    def tell_others(self, player, line):
        for other in self.in_game():
            if other is not player:
                self.tell(other, line)

    def echo(self, player, line, *forms):
        if self.has("echo", *forms):
            player.output += f"{'> ' if self.has('echo', 'marked') else ''}{line}\r\n".encode()
            player.at_prompt = False

    def prompt(self, player):
        if player.owed_prompt:
            shows_vitals = self.has("vitals", "every_round", "on_change", "after_commands")
            player.output += f"{player.vitals if shows_vitals else '>'} ".encode()
            player.at_prompt, player.owed_prompt = True, False

    def plan_push(self, player):
        if (
            player.subscribed
            and player.name
            and not (player.push_at or self.has("vitals", "pushed_at_login"))
        ):
            player.push_at = self.now + (PUSH_DELAY if self.has("vitals", "pushed_late") else 0)

    def push(self, player):
        if player.subscribed:
            values = f'{{"hp": {player.hp}, "maxhp": {player.max_hp}, "mp": {player.mp}}}'
            self.note("garbled" if player.garbled else "pushed", player.name, values)
            message = f"Char.Vitals {'{?!' if player.garbled else values}"
            player.output += b"\xff\xfa\xc9" + message.encode() + b"\xff\xf0"
        player.push_at, player.garbled = None, False

    # Play

    def play_round(self):
        players = [player for player in self.in_game() if player.entered_at < self.now]
        before = [player.vitals for player in players]
        self.note("round")
        for player in players[::-1]:
            for command in player.queued[: None if self.has("slow", "batch") else 1]:
                player.queued.remove(command)
                if player in self.players:
                    self.obey(player, *command)
        self.kettles = [(rounds - 1, *rest) for rounds, *rest in self.kettles if rounds]
        for rounds, player, cause in self.kettles:
            if rounds == 0 and player in self.players:
                self.cause = cause
                self.tell(player, "The kettle boils.")
                self.log("kettle boiled")
        self.cause = 0
        for player, vitals in zip(players, before, strict=True):
            player.hp += player.hp < player.max_hp
            if self.has("vitals", "every_round") or (
                self.has("vitals", "on_change") and vitals != player.vitals
            ):
                self.tell(player)
            if self.has("turns", "marker"):
                self.prompt(player)
                player.output += b"\r\n-- tick --\r\n"
                player.at_prompt = False

    def read(self, player):
        _, number, line = player.unread.pop(0)
        player.busy_until = self.now + (PULSE if self.has("pulsed") else 0)
        player.at_prompt = False  # The player's Enter has moved the cursor.
        if not player.name:
            self.enter(player, line)
        elif self.has("slow", "queue", "batch") and line.partition(" ")[0] in SLOW and not player.asked:
            player.queued.append((number, line))
            self.tell(player)
        else:
            self.obey(player, number, line)

    def enter(self, player, name):
        player.name, player.mp, player.entered_at = name, 30, self.now
        query = "SELECT hp, max_hp FROM hero WHERE name = ?"
        player.hp, player.max_hp = self.database.execute(query, (name,)).fetchone()
        self.note("entered", name)
        self.tell(player, "Welcome.")
        if self.has("vitals", "on_request"):
            self.tell(player, player.vitals)
        self.push(player)

    def obey(self, player, number, line):
        self.cause = number
        verb, _, rest = line.partition(" ")
        lag = SLOW.get(verb, 0) if self.has("slow", "lag") and not player.asked else 0
        player.busy_until = max(player.busy_until, self.now + lag)
        self.note("ran", player.name, lag)
        self.echo(player, line, "when_run")
        if player.asked:
            self.answer(player, line)
        elif verb.isdigit():
            self.tell(player, "The trader wraps it up.")
        else:
            getattr(self, f"do_{verb}", self.unknown)(player, rest)
        self.cause = 0

    def answer(self, player, line):
        self.note("answered", player.name, line)
        player.asked = False
        player.hp -= 6 * (line == "y")
        self.tell(player, "The god takes your gift." if line == "y" else "The god looks away.")

    def unknown(self, player, _):
        self.tell(player, "Huh?")

    def do_(self, player, _):
        self.tell(player)

    def do_time(self, player, _):
        self.tell(player, f"It is hour {(self.now - self.started_at) // ROUND} of the day.")

    def do_score(self, player, _):
        self.tell(player, f"Standing tall {player.vitals}")

    do_stats = do_score

    def do_show(self, player, _):
        self.tell(player, f"The dummy has {self.dummy} straws.")

    def do_look(self, player, _):
        self.tell(player, "A long and quiet hall", "Dust hangs in the air.", TAPESTRY)

    def do_say(self, player, words):
        self.tell(player, f"You murmur {words}.")
        self.tell_others(player, f"{player.name} murmurs {words}.")

    def do_cast(self, player, _):
        player.mp -= 2
        self.tell(player, "A spark flies.")

    def do_brew(self, player, _):
        self.kettles.append((BREW_ROUNDS, player, self.cause))
        self.tell(player, "You put the kettle on.")

    def do_shop(self, player, _):
        grey = "\x1b[90m" if player.mp % 4 else ""
        self.note("menu", player.name, "Shield" if grey else "")
        self.tell(player, "For sale:", "1. Sword", f"{grey}2. Shield\x1b[0m", "3. Rope")

    def do_pray(self, player, _):
        question = "Give your blood? (y/n) "
        self.note("said", player.name, question)
        player.output += question.encode()
        player.asked, player.at_prompt, player.owed_prompt = True, True, False

    def do_curse(self, player, _):
        player.hp -= 4
        player.garbled = True
        self.tell(player, "Your sight blurs.")

    def do_reload(self, player, _):
        for other in self.in_game():
            other.hp += 5
            other.subscribed = False
            other.output += OFFER_GMCP
            self.tell(other, "The world is made anew.")

    def do_quit(self, player, _):
        self.tell(player, "Farewell.")
        self.close(player)

    def do_drink(self, player, _):
        player.hp += 10
        self.tell(player, "You feel the balm work.")
        self.tell_others(player, f"{player.name} swallows a balm.")
        self.log(f"balm for {player.name}")

    def do_hit(self, player, name):
        self.dummy -= 7
        self.note("dummy", text=self.dummy)
        self.tell(player, "You swing wildly.")
        for victim in self.in_game():
            if victim.name == name:
                victim.hp -= 3
                self.tell(victim, "A blow lands on you.")

    def do_write(self, player, _):
        self.database.execute("INSERT INTO note VALUES (?)", (player.name,))
        self.note("wrote", player.name)
        self.tell(player, "You pin up a note.")

    def do_sneak(self, player, _):
        player.mp -= 1
        self.tell(player)

    def do_kick(self, player, name):
        self.tell(player, "You point at the door.")
        for victim in self.in_game():
            if victim.name == name:
                self.close(victim)

    def do_fumble(self, player, _):
        self.tell(player, "You trip.")
        self.log("ERROR: lost footing")

    def do_overload(self, *_):
        self.exit("crash", 3)


def main():
    Game(*sys.argv[1:]).run()
