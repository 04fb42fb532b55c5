import socket
import subprocess
import time
from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.py")
SAMPLE_COMMAND = '["{python}", "{dir}/sample.py", "{host}", "{port}"]'
SAMPLE_SERVER = f'[server]\ncommand = {SAMPLE_COMMAND}\nready = "Listening on"\n'
REST_OF_PROFILE = """
[login]
log_on = [{ expect = 'Name: ', send = "{name}" }]
[vitals]
pattern = 'HP: (?P<hp>\\d+)> '
[turn]
seconds = 5
"""


def shell_server(script, more=""):
    return f"[server]\ncommand = ['sh', '-c', '''{script} ''']\nready = 'Listening on'\n{more}\n"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def start(runtime, values=(), env=(), sidecar=()):
    runtime.prepare(dict(values))
    runtime.start(dict(values), env=dict(env), sidecar=sidecar)
    return runtime


def await_ready(runtime):
    lines = []

    def is_ready():
        death = runtime.death()
        lines.extend(runtime.read_log())
        assert death is None, (death, lines)
        return runtime.ready()

    eventually(is_ready)
    return lines


def boot(runtime, **options):
    await_ready(start(runtime, **options))
    return runtime


def ask(runtime, expression, port_name=""):
    with socket.create_connection(runtime.address(port_name), timeout=30) as connection:
        connection.sendall(expression.encode() + b"\n")
        with connection.makefile() as stream:
            return stream.readline().strip()


def processes_naming(text):
    listing = subprocess.run(["ps", "axww", "-o", "args="], capture_output=True, text=True, check=True)
    return [line for line in listing.stdout.splitlines() if str(text) in line]


def docker(*arguments):
    return subprocess.run(["docker", *arguments], capture_output=True, text=True, check=True).stdout.split()


def containers_of(owner_folder):
    return docker("ps", "--all", "--quiet", f"--filter=label=mud-harness.owner={owner_folder}")


def networks_of(owner_folder):
    return docker("network", "ls", "--quiet", f"--filter=label=mud-harness.owner={owner_folder}")
