"""A very small game, for docs/own-server.md. Usage: tinymud.py HOST PORT DATABASE

Every 3 s a hero regains 2 HP. `bandage` heals 5 at once.
"""

import asyncio
import sqlite3
import sys
from dataclasses import dataclass

ROUND_SECONDS = 3


@dataclass
class Hero:
    writer: asyncio.StreamWriter
    life: int
    most: int

    def heal(self, amount: int, cause: str) -> None:
        amount = min(amount, self.most - self.life)
        self.life += amount
        print(f"healed {amount} by {cause}", flush=True)

    def prompt(self, text: str = "") -> None:
        self.writer.write(f"{text}\r\n\x1b[32m[{self.life}/{self.most} life]\x1b[0m ".encode())

    async def regenerate(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self.heal(2, "rest")
            self.prompt()


async def play(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.write(b"Who goes there? ")
    name = (await reader.readline()).decode().strip()
    row = database.execute("SELECT life, most FROM hero WHERE name = ?", [name]).fetchone()
    if row is None:
        writer.write(b"Never heard of you.\r\n")
    else:
        hero = Hero(writer, *row)
        hero.prompt(f"Well met, {name}.")
        rounds = asyncio.create_task(hero.regenerate())
        async for line in reader:
            if line.strip() == b"bandage":
                hero.heal(5, "bandage")
                hero.prompt("You bind your wounds.")
            else:
                hero.prompt("Pardon?")
        rounds.cancel()
    writer.close()


async def serve(host: str, port: int) -> None:
    server = await asyncio.start_server(play, host, port)
    print("The gates are open", flush=True)
    await server.serve_forever()


database = sqlite3.connect(sys.argv[3])
asyncio.run(serve(sys.argv[1], int(sys.argv[2])))
