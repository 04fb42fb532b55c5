"""Two processes as one server: an asyncio portal relays each player to the game, over loopback TCP."""

import asyncio
import os
import socket

from threads import parse_address, serve_for_ever


async def copy(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
    except OSError:
        pass
    writer.close()


async def run_portal(game_address):
    async def relay(from_player, to_player):
        from_game, to_game = await asyncio.open_connection(*game_address)
        await asyncio.gather(copy(from_player, to_game), copy(from_game, to_player))

    address = parse_address()
    portal = await asyncio.start_server(relay, *address)
    print("Listening on {}:{}".format(*address), flush=True)
    await portal.serve_forever()


if __name__ == "__main__":
    game = socket.create_server(("127.0.0.1", 0))
    if os.fork() == 0:
        serve_for_ever(game)
    asyncio.run(run_portal(game.getsockname()))
