"""A game with what the reference server lacks: GMCP, and a command that crashes it."""

import asyncio
import json
import os
import sys

WILL_GMCP, DO_GMCP = b"\xff\xfb\xc9", b"\xff\xfd\xc9"
HP = {b"Ann": 16}


def gmcp(package, data):
    return b"\xff\xfa\xc9" + f"{package} {json.dumps(data)}".encode() + b"\xff\xf0"


async def serve(reader, writer):
    writer.write(WILL_GMCP + b"Name: ")
    hp = HP.get((await reader.readline()).replace(DO_GMCP, b"").strip(), 30)
    writer.write(gmcp("Room.Info", {"name": "Yard", "exits": ["north", "down"]}))
    while True:
        writer.write(gmcp("Char.Vitals", {"hp": hp}) + b"HP: %d> " % hp)
        command = await reader.readline()
        if not command:
            return
        if command.strip() == b"crash":
            os._exit(3)
        if command.strip() == b"trip":
            hp -= 1


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", int(sys.argv[1]))
    print("Listening", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
