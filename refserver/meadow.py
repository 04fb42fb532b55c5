"""The surface: open ground with a wall around it."""

SIZE = 80
START = (41, 33)
FLOOR, WALL = ". ", "[]"


def tile(x: int, y: int) -> str:
    return FLOOR if 0 <= x < SIZE and 0 <= y < SIZE else WALL
