"""A pattern that covers only a part of a reply leaves the rest for checks to see."""

import json

import pytest

from tests.game.conftest import LOG_ON, PROMPT, TOY


@pytest.mark.parametrize("flags", [[], ["--pulse", "0.1", "--late-echo=> "]])
def test_doctor_names_the_lines_that_a_pattern_leaves(project, flags):
    def examine(expect):
        command = ["{python}", str(TOY), "--port", "{port}", *flags]
        project.write(
            "game.toml",
            f"[server]\ncommand = {json.dumps(command)}\nready = 'Listening on'\n"
            f"[login]\nlog_on = {LOG_ON}\nenter_game = [{{ send = '1' }}]\n[vitals]\npattern = '{PROMPT}'\n"
            f"[turn]\nseconds = 5\nfence = {{ send = 'recite It is noon./Dry day.', expect = '{expect}' }}",
        )
        return project.cli("doctor", "--profile", "game.toml")

    partial = examine(r"\nIt is noon")
    assert partial.code == 2 and ":\n\n  Dry day.\n\nLet turn.fence.expect cover" in partial.out, partial
    assert examine(r"\nIt is noon.\s+Dry").code == 0
