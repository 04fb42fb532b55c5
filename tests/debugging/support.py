"""What a person uses: the harness's terminal, a real gdb, a real telnet and an editor for debugpy."""

import json
import re
import socket
from contextlib import contextmanager
from pathlib import Path

import pexpect

from tests.projects import BIN
from tests.servers import compile_c
from tests.servers.runtimes import profile

PROMPT = r"\[(turn \d+[^\]\n]*|not in the game)\] "
WATCHDOG = 1
PAST_THE_WATCHDOG = 1.5

C_START = 'Given the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'
C_DICE = 'And I type "roll"\n'  # on each round from then on
C_BALM = [19, 24, 27, 29]


def c_steps(values=C_BALM):
    """In a first scenario, the check of turn 1 is on line 7."""
    return C_START + "".join(f'And after "1" turns I have a current HP of "{hp}"\n' for hp in values)


def use_c_game(project, *flags, in_front=()):
    program = compile_c(Path(__file__).with_name("balm.c"), project.path / "build", "-g", *flags)
    limits = f"watchdog_seconds = {WATCHDOG}\nstop_seconds = {WATCHDOG}"
    use_profile(project, profile([*in_front, program], limits))


def use_profile(project, text):
    project.write("game.toml", text)
    ini = project.path / "behave.ini"
    ini.write_text(
        re.sub(r"(?ms)^\[behave.userdata\].*", "", ini.read_text())
        + "\n[behave.userdata]\nprofile = game.toml\n"
    )


class Program:
    def __init__(self, child, prompt):
        self.child, self._prompt = child, prompt

    def type(self, line):
        self.child.sendline(line)
        return self.read()

    def read(self, pattern=None):
        self.child.expect(pattern or self._prompt)
        return _plain(self.child.before + self.child.after)

    def end(self, line=None):
        """The exit status and the last words."""
        if line:
            self.child.sendline(line)
        self.child.expect(pexpect.EOF)
        return self.child.wait(), _plain(self.child.before)


def _plain(text):
    return re.sub(r"\r|\x1b\[[?\d;]*[mhlK]", "", text)


@contextmanager
def _running(command, arguments, prompt, **options):
    with pexpect.spawn(
        command, arguments, encoding="utf-8", timeout=60, dimensions=(200, 400), **options
    ) as child:
        child.delaybeforesend = None
        yield Program(child, prompt)


@contextmanager
def harness(project, *arguments):
    with _running(str(BIN / "mud-harness"), list(arguments), PROMPT, cwd=project.path) as terminal:
        terminal.opening = terminal.read()
        yield terminal


def refusal(project, *arguments):
    """The exit status and the words of a command that ends without a prompt, though it has a terminal."""
    with _running(str(BIN / "mud-harness"), list(arguments), None, cwd=project.path) as terminal:
        return terminal.end()


@contextmanager
def gdb(opening):
    """Pastes the line into a shell."""
    with _running("sh", ["-c", "exec " + re.search(r"(?m)^  (gdb .*)", opening)[1]], r"\(gdb\) ") as program:
        program.read()
        yield program


def client_port(opening):
    return int(re.search(r"telnet 127\.0\.0\.1 (\d+)", opening)[1])


@contextmanager
def telnet(opening):
    command, *arguments = re.search(r"telnet \S+ \d+", opening)[0].split()
    with _running(command, arguments, None) as program:
        yield program


def configurations(opening):
    return {each["name"]: each for each in map(json.loads, re.findall(r'(?m)^  (\{"name".*)', opening))}


class Editor:
    """Speaks the Debug Adapter Protocol, as VS Code does when it is given that configuration."""

    def __init__(self, configuration, file, line):
        address = configuration["connect"]
        self._socket = socket.create_connection((address["host"], address["port"]), timeout=60)
        self._stream, self._sent, self._unread = self._socket.makefile("rb"), 0, []
        self.ask(
            "initialize", adapterID="debugpy", linesStartAt1=True, columnsStartAt1=True, pathFormat="path"
        )
        self._send("attach", configuration)
        self._next(event="initialized")
        (point,) = self.ask("setBreakpoints", source={"path": str(file)}, breakpoints=[{"line": line}])[
            "breakpoints"
        ]
        assert point["verified"], point
        self.ask("configurationDone")

    def await_breakpoint(self):
        self._thread = self._next(event="stopped")["body"]["threadId"]
        self.frame = self.ask("stackTrace", threadId=self._thread)["stackFrames"][0]

    def evaluate(self, expression):
        return self.ask("evaluate", expression=expression, frameId=self.frame["id"], context="repl")["result"]

    def go_on(self, how="continue"):
        self.ask(how, threadId=self._thread)

    def ask(self, command, **arguments):
        answer = self._next(request_seq=self._send(command, arguments))
        assert answer["success"], answer
        return answer.get("body")

    def close(self):
        self._stream.close()
        self._socket.close()

    def _send(self, command, arguments):
        self._sent += 1
        body = json.dumps({"seq": self._sent, "type": "request", "command": command, "arguments": arguments})
        self._socket.sendall(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        return self._sent

    def _next(self, **wanted):
        while not (found := [each for each in self._unread if wanted.items() <= each.items()]):
            length = int(self._stream.readline().partition(b":")[2])
            self._stream.readline()
            self._unread.append(json.loads(self._stream.read(length)))
        self._unread.remove(found[0])
        return found[0]
