"""A thread for each player's input, and another for that player's rounds."""

import argparse
import contextlib
import socket
import threading

ROUND_SECONDS = 5


class Player:
    def __init__(self, connection):
        self.connection = connection
        self.lines = connection.makefile("r", encoding="latin-1")
        self.hp = 10
        self.gone = threading.Event()

    def say(self, text):
        self.connection.sendall(text.encode("latin-1"))

    def ask(self, question):
        self.say(question)
        return next(self.lines).strip()

    def play_rounds(self):
        while not self.gone.wait(ROUND_SECONDS):
            self.hp = min(self.hp + 1, 30)
            self.say(f"\r\nHP: {self.hp}/30> ")

    def serve(self):
        with self.connection, self.lines, contextlib.suppress(StopIteration, OSError):
            self.ask("Name: ")
            self.ask("Password: ")
            while self.ask("Command: ") != "1":
                pass
            threading.Thread(target=self.play_rounds, daemon=True).start()
            while True:
                line = self.ask(f"HP: {self.hp}/30> ")
                self.say(f"You typed: {line}\r\n")
        self.gone.set()


def parse_address():
    parser = argparse.ArgumentParser()
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, required=True)
    options = parser.parse_args()
    return options.host, options.port


def serve_for_ever(listener):
    while True:
        threading.Thread(target=Player(listener.accept()[0]).serve, daemon=True).start()


if __name__ == "__main__":
    address = parse_address()
    listener = socket.create_server(address)
    print("Listening on {}:{}".format(*address), flush=True)
    serve_for_ever(listener)
