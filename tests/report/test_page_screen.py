"""The page's own terminal, held against pyte."""

import json
import random
from pathlib import Path

import pyte
import pytest

from tests.report.browser import open_report
from tests.report.timelines import finished_run

CAPTURE = Path(__file__).parents[3] / "shared/captures/dragonsspine.jsonl"
LAST_SCREEN = """
const replay = screenReplay(arguments[0].map(raw => ({raw})), [80, 25]);
const screen = html("pre", {}, replay(arguments[0].length - 1).draw());
"""


@pytest.fixture
def page(driver, tmp_path):
    open_report(driver, finished_run(tmp_path, []) / "report.html")
    return driver


def without_margins(lines):
    return "\n".join(line.rstrip() for line in lines).rstrip().split("\n")


def drawn(page, turns):
    text = page.execute_script(LAST_SCREEN + "return screen.textContent", turns)
    return without_margins(text.split("\n"))


def by_pyte(turns):
    screen = pyte.Screen(80, 25)
    screen.set_mode(pyte.modes.LNM)
    pyte.Stream(screen).feed("".join(turns))
    return without_margins(screen.display)


def random_output(chance):
    def piece():
        row, column, few = chance.randint(1, 27), chance.randint(1, 70), chance.randint(1, 4)
        moves = [f"\x1b[{row};{column}H", f"\x1b[{row};{column}f", f"\r\x1b[{few}{chance.choice('ABCD')}"]
        erasures = [f"\x1b[{few % 3}K", f"\x1b[{few % 2}J", f"\r\x1b[{few}X", f"\r\x1b[{few}P"]
        words = ["Hits: 16/30", "Zoë", "word " * row, "\x1b[1;31mred\x1b[0m", "\r\n", "\n", "\r\n" * few]
        return chance.choice([*moves, *erasures, *words, *words])

    return "".join(piece() for _ in range(150))


def test_moving_erasing_wrapping_and_scrolling_agree_with_pyte(page):
    for seed in range(25):
        raw = random_output(random.Random(seed))
        turns = [raw[start : start + 7] for start in range(0, len(raw), 7)]  # cuts escape codes too
        assert drawn(page, turns) == by_pyte(turns), f"seed {seed}"


def test_a_status_line_stays_outside_the_scrolling_region(page):
    turns = [
        "\x1b[25;1HHP 16\x1b[1;24r",
        *(f"line {number}\r\n" for number in range(40)),
        "\x1b7\x1b[25;4H18\x1b8>",
    ]
    assert drawn(page, turns)[-3:] == ["line 39", ">", "HP 18"]


@pytest.mark.skipif(not CAPTURE.exists(), reason="needs the captures in ../shared")
def test_a_real_full_screen_game_agrees_with_pyte(page):
    packets = [json.loads(line) for line in CAPTURE.read_text().splitlines()]
    turns = [bytes.fromhex(packet["hex"]).decode("latin-1") for packet in packets if packet["dir"] == "in"]
    for end in range(1, len(turns), max(len(turns) // 12, 1)):
        assert drawn(page, turns[:end]) == by_pyte(turns[:end])


def test_colours_are_kept(page):
    raw = "\x1b[31ma\x1b[1mb\x1b[0;38;5;208mc\x1b[38;2;1;2;3md\x1b[0;44;7me"
    script = LAST_SCREEN + "return [...screen.children].map(span => span.style.color)"
    assert page.execute_script(script, [raw]) == [
        "rgb(240, 113, 106)",
        "rgb(255, 154, 146)",
        "rgb(255, 135, 0)",
        "rgb(1, 2, 3)",
        "rgb(110, 164, 247)",
    ]
