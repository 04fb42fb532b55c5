"""How a real server's bytes fall into packets changes nothing that a step sees."""

import zlib

from harness.report.transcript import transcript
from tests.faults.site import ENTER

# A second into turn 1 it sends the packets of its file, with a pause after each.
SERVER = """
import socket, sys, time

listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print("Listening on", flush=True)
player = listener.accept()[0]
for prompt in (b"Name: ", b"Command: "):
    player.sendall(prompt)
    player.recv(99)
player.sendall(b"HP: 10/30> ")
time.sleep(1)
for packet in sys.argv[2].split():
    player.sendall(bytes.fromhex(packet))
    time.sleep(1)
time.sleep(600)
"""
PROFILE = """
[server]
command = ["{python}", "{dir}/packets.py", "{port}", "{setting.packets}"]
settings = { packets = "" }
[connection]
encoding = "utf-8"
[turn]
marker = false
"""
PROMPT = b"HP: 16/30> "
CASES = {
    "a reading in pieces": ([b"HP: 1", b"6/30> "], "HP: 16/30"),
    "readings together": ([b"Ouch.\r\nHP: 3/30> " + PROMPT], "Ouch."),
    "a character in pieces": ([b"Zo\xc3", b"\xab " + PROMPT], "Zoë"),
    "compression": (
        [b"\xff\xfb\x56", b"\xff\xfa\x56", b"\xff\xf0" + zlib.compress(b"Tight " + PROMPT)],
        "Tight",
    ),
}


def test_text_and_readings_survive_any_cut(site):
    site.write("packets.py", SERVER)
    site.profile(PROFILE)
    site.scenarios(
        {
            name: f'Given I set the server setting "packets" to "{" ".join(map(bytes.hex, packets))}"\n'
            f'{ENTER}Then after "1" turns I have a current HP of "16"\nAnd I see "{text}" on turn "1"'
            for name, (packets, text) in CASES.items()
        }
    )
    result = site.behave()
    assert result.code == 0 and "4 scenarios passed" in result.out, result
    assert "Zoë" in transcript(site.timelines()["a character in pieces"])
