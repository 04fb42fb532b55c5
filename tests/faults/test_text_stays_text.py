"""Awkward text goes from a feature file to the database, the server and the reports unchanged."""

from xml.etree import ElementTree

import pytest

from harness.gherkin.scenarios import escaped_cell
from tests.faults.site import ENTER
from tests.report.browser import open_report
from tests.report.conftest import chromium, driver  # noqa: F401 - fixtures

TEXTS = ["O'Brien\"; --", "<b>x</b>", "{port}", "$(x) `y` %s :z \\n", "ÿÿes"]  # In Latin-1, ÿ is byte FF.

SEED_COMMAND = """
import json, sys
for character in json.load(sys.stdin)["characters"]:
    open("seeded.log", "w").write(character["name"])
"""
SHOW = r"""
printf 'argument [%s]\nvariable [%s]\nseeded [%s]\n' "$1" "$MOTTO" "$(cat seeded.log)"
echo Listening on
sleep 600
"""
PROFILE = """
[database.characters]
table = "hero"
id = "id"
name = "name"
fields = { motto = "motto" }
"""


@pytest.mark.parametrize("engine", ["sqlite", "postgresql", pytest.param("mariadb", marks=pytest.mark.soak)])
def test_in_sql_and_over_telnet(site, request, engine):
    site.profile(PROFILE)
    site.write("fixtures/heroes.sql", "CREATE TABLE hero (id INTEGER PRIMARY KEY, name TEXT, motto TEXT);")
    site.scenarios(
        {
            f"text {number}": f"""
                Given I use the "heroes" database
                And I add player and character "{text}"
                And I set the character's motto to "{text}"
                And the server is started
                When I log on as "{text}"
                And I enter the game
                And I type "say {text}"
                Then I see "You typed: say {text}"
                And the server logs "[{text}] has come"
                And the "hero" table has these rows:
                  | name   | motto  |
                  | {escaped_cell(text)} | {escaped_cell(text)} |
                """
            for number, text in enumerate(TEXTS)
        }
    )
    url = "sqlite://" if engine == "sqlite" else request.getfixturevalue(f"{engine}_url")
    result = site.behave("-D", f"database={url}")
    assert result.code == 0 and f"{len(TEXTS)} scenarios passed" in result.out, result


def test_in_the_servers_command_and_environment_and_a_seeding_command(site):
    site.write("show.sh", SHOW)
    site.write("seed.py", SEED_COMMAND)
    site.profile(
        """
[server]
command = ["sh", "{dir}/show.sh", "{setting.motto}"]
env = { MOTTO = "{setting.motto}" }
settings = { motto = "" }
[seeding]
command = ["{python}", "{dir}/seed.py"]
"""
    )
    site.scenarios(
        {
            f"text {number}": f"""
                Given I add player and character "{text}"
                And I set the server setting "motto" to "{text}"
                And the server is started
                Then the server logs "argument [{text}]"
                And the server logs "variable [{text}]"
                And the server logs "seeded [{text}]"
                """
            for number, text in enumerate(TEXTS)
        }
    )
    result = site.behave()
    assert result.code == 0 and f"{len(TEXTS)} scenarios passed" in result.out, result


def test_in_the_reports(site, driver):  # noqa: F811
    site.profile()
    everything = " ".join(TEXTS)
    site.scenarios({everything: f'{ENTER}And I type "say {everything}"\nThen I see "something else"'})
    result = site.behave()
    assert f"You typed: say {everything}" in result.out, result
    latest = site.path / ".harness" / "runs" / "latest"

    [case] = ElementTree.parse(latest / "junit.xml").iter("testcase")
    assert case.get("name") == everything
    assert f"You typed: say {everything}" in case.find("failure").text

    open_report(driver, latest / "report.html")
    assert f"You typed: say {everything}" in driver.execute_script("return document.body.textContent")
    assert driver.find_elements("xpath", "//b[text()='x']") == []
