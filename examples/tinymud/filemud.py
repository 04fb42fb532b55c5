"""A very small game with player files, for docs/own-server.md. Usage: filemud.py HOST PORT

It plays as tinymud does. A hero is read from players/NAME.txt, and saved there when the player leaves.
"""

import asyncio
import sys
from pathlib import Path

ROUND_SECONDS = 3


class Hero:
    def __init__(self, file: Path, writer: asyncio.StreamWriter) -> None:
        self.file, self.writer = file, writer
        saved = dict(line.split(": ") for line in file.read_text().splitlines())
        self.name, self.life, self.most = saved["Name"], int(saved["Life"]), int(saved["Most"])

    def save(self) -> None:
        self.file.write_text(f"Name: {self.name}\nLife: {self.life}\nMost: {self.most}\n")

    def heal(self, amount: int, cause: str) -> None:
        amount = min(amount, self.most - self.life)
        self.life += amount
        print(f"healed {amount} by {cause}", flush=True)

    def prompt(self, text: str = "") -> None:
        self.writer.write(f"{text}\r\n[{self.life}/{self.most} life] ".encode())

    async def regenerate(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self.heal(2, "rest")
            self.prompt()


async def play(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    writer.write(b"Who goes there? ")
    name = (await reader.readline()).decode().strip()
    file = Path("players", f"{name.lower()}.txt")
    if not (name.isalpha() and file.exists()):
        writer.write(b"Never heard of you.\r\n")
    else:
        hero = Hero(file, writer)
        hero.prompt(f"Well met, {hero.name}.")
        rounds = asyncio.create_task(hero.regenerate())
        try:
            async for line in reader:
                if line.strip() == b"bandage":
                    hero.heal(5, "bandage")
                    hero.prompt("You bind your wounds.")
                else:
                    hero.prompt("Pardon?")
        finally:
            rounds.cancel()
            hero.save()
    writer.close()


async def serve(host: str, port: int) -> None:
    server = await asyncio.start_server(play, host, port)
    print("The gates are open", flush=True)
    await server.serve_forever()


asyncio.run(serve(sys.argv[1], int(sys.argv[2])))
