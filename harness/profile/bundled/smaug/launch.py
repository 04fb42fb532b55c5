"""Starts SMAUG on a socket of ours, as a hotboot does: by itself it listens on every interface.

Arguments: the program, the host and the port. It runs in the game's area folder.
"""

import os
import socket
import string
import sys
from pathlib import Path

program, host, port = sys.argv[1:]
for letter in string.ascii_lowercase:
    Path("../player", letter).mkdir(parents=True, exist_ok=True)
# A hotboot with no creatures and no players to bring back.
for name, content in (("mobs.dat", "#END\n"), ("copyover.dat", "-1 0 0 0 0 end end\n")):
    Path("../system", name).write_text(content)
# The game reads each caller's address as IPv6.
listener = socket.create_server((f"::ffff:{host}", int(port)), family=socket.AF_INET6, dualstack_ipv6=True)
listener.set_inheritable(True)
os.execv(program, [program, port, "hotboot", str(listener.fileno()), "-1"])
