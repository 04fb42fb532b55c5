"""The troubleshooting and limits pages say what the code does."""

import ast
import re
from dataclasses import fields

from harness import limits
from harness.profile import play, server, state
from tests.projects import ROOT

SECTIONS = {
    "server": server.Server,
    "login": play.Login,
    "turn": play.Turn,
    "database": state.Database,
    "database.container": server.DatabaseContainer,
}


def rows(page):
    lines = (ROOT / "docs" / page).read_text().splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")]


def test_each_quoted_message_is_still_in_the_source():
    trees = (ast.parse(path.read_text()) for path in (ROOT / "harness").rglob("*.py"))
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = "\0".join(node.value for node in nodes if isinstance(node.value, str))
    entries = re.findall("(?m)^- (.*)", (ROOT / "docs" / "troubleshooting.md").read_text())
    messages = [message for entry in entries for message in re.findall("`(.*?)`", entry)]
    assert len(messages) > 25
    assert [text for text in messages if not all(part.strip() in texts for part in text.split("…"))] == []


def test_each_size_limit_is_stated():
    stated = {row[1] for row in rows("limits.md")}
    for name, value in vars(limits).items():
        if name.isupper() and name != "MIB":
            assert (f"{value:,}" if value % limits.MIB else f"{value // limits.MIB} MiB") in stated, name


def test_each_wait_has_its_default():
    waits = [row for row in rows("limits.md") if row[1].startswith("`")]
    assert waits
    for _, key, default, *_ in waits:
        section, _, name = key.strip("`").rpartition(".")
        assert {field.name: field.default for field in fields(SECTIONS[section])}[name] == float(default), key
