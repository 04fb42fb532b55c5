"""Each result is what tmux 3.3a shows in a window of 12 by 6. The report's terminal must agree too."""

import json
import shutil
import subprocess
from importlib.resources import files

import pytest

from harness.wire import Screen

COLUMNS, ROWS = 12, 6
ROWS_A_TO_F = "a\r\nb\r\nc\r\nd\r\ne\r\nf"
REGION = ROWS_A_TO_F + "\x1b[2;4r"
# What is sent, and the rows with "|" between them.
DRAWINGS = {
    "variation selector": ("\u2764\ufe0f HP 10\x1b[6G5", "\u2764\ufe0f HP 50"),
    "zero width": ("a\u200bb\u200ec\x1b[3GC", "a\u200bb\u200eC"),
    "zero width first": ("\ufeffHP 5", "HP 5"),
    "combining in the last column": ("0123456789Aq\u0301x", "0123456789Aq\u0301|x"),
    "combining on a wide character": ("龍\u0301ab\x1b[3GA", "龍\u0301Ab"),
    "joined emoji": ("👩\u200d🚀ab\x1b[3GA", "👩\u200d🚀Ab"),
    "skin tone": ("👍🏽ab\x1b[5GA", "👍🏽Ab"),
    "flag": ("🇳🇿ab\x1b[3GA", "🇳🇿Ab"),
    "spacing vowel": ("\u0915\u093eab\x1b[3GA", "\u0915\u093eAb"),
    "soft hyphen": ("a\xadbc\x1b[3GB", "a\xadBc"),
    "wide at the edge": ("0123456789A龍", "0123456789A|龍"),
    "first half overwritten": ("龍b\ra", "a b"),
    "second half overwritten": ("a龍b\x1b[3Gé", "a éb"),
    "C1 controls": ("a\x9bb\x9dc\x85d", "abcd"),
    "restored twice": ("ab\x1b7\r\nc\x1b8X\r\n\r\nd\x1b8Y", "abY|c|d"),
    "saved twice": ("a\x1b[sb\x1b[s\x1b[u\x1b[uX", "abX"),
    "restored outside the region": ("\x1b[6;1HHP \x1b7\x1b[1;4ra\x1b85", "a|||||HP 5"),
    "line feed below the region": ("\x1b[1;4r\x1b[5;1H--\r\nHP 1\r\nHP 2", "||||--|HP 2"),
    "line feed in the region": (REGION + "\x1b[4;1H\r\nX", "a|c|d|X|e|f"),
    "reverse index above the region": (ROWS_A_TO_F + "\x1b[3;4r\x1b[2;1H\x1bMX", "X|b|c|d|e|f"),
    "reverse index in the region": (REGION + "\x1b[2;1H\x1bMX", "a|X|b|c|e|f"),
    "moves outside the region": (REGION + "\x1b[AX\x1b[5;1H\x1b[BY", "X|b|c|d|e|Y"),
    "moves stop at the region": (REGION + "\x1b[9BX\x1b[9FY", "a|Y|c|X|e|f"),
    "region reset": (REGION + "\x1b[rX\x1b[6;1H\r\nY", "b|c|d|e|f|Y"),
    "region with no bottom": (REGION + "\x1b[3r\x1b[6;1H\r\nX", "a|b|d|e|f|X"),
    "scroll up": (REGION + "\x1b[2S", "a|d|||e|f"),
    "scroll down": (REGION + "\x1b[T", "a||b|c|e|f"),
    "lines deleted above blank ones": ("a\r\nb\x1b[MX", "a| X"),
    "lines inserted below the region": (REGION + "\x1b[5;1H\x1b[L", "a|b|c|d||e"),
    "origin mode": (REGION + "\x1b[?6hX\x1b[9;1HY", "a|X|c|Y|e|f"),
    "alternate screen": ("HP 10\x1b[?1049h\x1b[2;1Hmap", "|map"),
    "back from the alternate screen": ("HP 1\x1b[?1049h\x1b[2J\x1b[Hmap\x1b[?1000;1049l0", "HP 10"),
    "alternate screen with no cursor": ("a\x1b[?47h\r\nmap\x1b[?47lb", "a|   b"),
    "no wrapping": ("\x1b[?7l0123456789ABCD", "0123456789AD"),
    "insert mode": ("HP 0\x1b[D\x1b[4h1\x1b[4l5", "HP 15"),
    "pushed off the edge": ("0123456789AB\r\x1b[@\x1b[P", "0123456789A"),
    "repeat": ("=\x1b[3b>", "====>"),
    "tab in a full row": ("0123456789AB\tx", "0123456789AB|x"),
    "tab stops": ("\x1b[3g\x1b[4`\x1bH\ra\tb", "a  b"),
    "back from a full row": ("0123456789AB\bX", "0123456789AX"),
    "full reset": (REGION + "\x1b[?7l\x1bc0123456789ABC\r\nd", "0123456789AB|C|d"),
}
BLANK_PAGE = "const document = { querySelector: () => ({ textContent: null }) };"
IN_THE_REPORT = """
const [raws, size] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const rows = (raw) => screenReplay([{ raw }], size)(0).lines;
const text = (row) => Array.from(row, (cell) => (cell ?? BLANK).text).join("").trimEnd();
console.log(JSON.stringify(raws.map((raw) => rows(raw).map(text))));
"""


def joined(rows):
    return "|".join(rows).rstrip("|")


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_screen_is_drawn_like_a_terminal(name):
    raw, expected = DRAWINGS[name]
    whole, in_pieces = Screen(COLUMNS, ROWS), Screen(COLUMNS, ROWS)
    whole.feed(raw)
    for character in raw:
        in_pieces.feed(character)
        in_pieces.lines()
    assert joined(whole.lines()) == joined(in_pieces.lines()) == expected


def test_a_server_cannot_change_the_width():
    screen = Screen(COLUMNS, ROWS)
    screen.feed("\x1b[?3h0123456789ABC")
    assert joined(screen.lines()) == "0123456789AB|C"


def test_a_bare_line_feed_starts_a_line_after_a_reset_too():
    screen = Screen(COLUMNS, ROWS)
    screen.feed("\x1bca\nb")
    assert joined(screen.lines()) == "a|b"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_report_draws_the_same():
    assets = files("harness.report") / "assets"
    script = BLANK_PAGE + "".join((assets / name).read_text("utf-8") for name in ("dom.js", "terminal.js"))
    raws = json.dumps([[raw for raw, _ in DRAWINGS.values()], [COLUMNS, ROWS]])
    output = subprocess.check_output(["node", "-e", script + IN_THE_REPORT], input=raws.encode(), timeout=60)
    drawn = dict(zip(DRAWINGS, map(joined, json.loads(output)), strict=True))
    assert drawn == {name: expected for name, (_, expected) in DRAWINGS.items()}
