import pytest
from selenium.webdriver import ActionChains, Keys

from harness.report.text import table
from harness.timeline import Check, LogLine, Timeline
from tests.report.browser import open_report, wait_until_drawn
from tests.report.timelines import awkward, balm, expect, finished_run, not_passed, visit_of, with_every_field


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    timelines = [
        balm("Balm heals", "features/a.feature:1", fails=False),
        not_passed("Old bug", "passed", "HP is 3.", known_bug=True),
        not_passed("Never ready", "could not tell", "The server exited with status 3.\nno such table"),
        with_every_field(),
    ]
    return finished_run(tmp_path_factory.mktemp("project"), timelines) / "report.html"


def show(driver, project, *timelines):
    open_report(driver, finished_run(project, timelines) / "report.html")


def texts(driver, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)"
    return driver.execute_script(script, selector)


def listed(driver):
    return texts(driver, "#scenarios li:not([hidden]) .name")


def press(driver, *keys):
    ActionChains(driver, duration=0).send_keys(*keys).perform()
    wait_until_drawn(driver)


def click(driver, text):
    driver.find_element("xpath", f"//button[contains(., '{text}')]").click()
    wait_until_drawn(driver)


def style(driver, selector, name):
    return driver.find_element("css selector", selector).value_of_css_property(name)


def test_it_opens_on_the_first_failure_at_the_turn_that_failed(driver, report):
    open_report(driver, report)
    assert texts(driver, "h1") == ["1 failed, 1 could not tell, 1 known bug, 1 passed"]
    assert listed(driver) == ["Balm limited by duration", "Never ready", "Old bug", "Balm heals"]
    assert texts(driver, "#message p") == ["HP after turn 3 is 22, expected 20. It was 20 one turn earlier."]
    assert texts(driver, "#turn") == ["Turn 3 of 3"]
    assert texts(driver, ".chart .value") == ["16", "18", "20", "22"]
    assert texts(driver, ".chart .check.failed text") == ["expected 20"]
    assert texts(driver, ".chart .cause")[-1] == "balm catch-up +2"
    assert texts(driver, ".step-failed b") == ["Then"]
    assert texts(driver, "#log .marked span:last-child") == ["heal balm catch-up 2"]


def test_the_keys_move_through_turns_and_scenarios(driver, report):
    open_report(driver, report)
    press(driver, Keys.LEFT, Keys.LEFT)
    assert texts(driver, "#screen")[0].split() == ["HP:", "16/30>", "HP:", "18/30>"]
    press(driver, "j")
    assert texts(driver, "#message pre") == ["no such table"]
    press(driver, Keys.DOWN, Keys.DOWN, "k")
    assert texts(driver, "h2") == ["Old bugknown bug"]
    press(driver, Keys.TAB)
    assert driver.execute_script("return document.activeElement.closest('#scenarios')") is None


def test_the_list_is_filtered_by_words_and_by_verdict(driver, report):
    open_report(driver, report)
    press(driver, "/", "@healing HEALS", Keys.ENTER)
    assert listed(driver) == ["Balm heals"]
    assert texts(driver, "h2") == ["Balm healspassed"]
    press(driver, "/", Keys.BACKSPACE)
    click(driver, "could not tell")
    assert listed(driver) == ["Never ready"]
    assert texts(driver, "#shown") == ["1 of 4 scenarios"]


def test_a_scenario_has_an_address_of_its_own(driver, report):
    open_report(driver, report, scenario="balm-heals")
    assert texts(driver, "h2") == ["Balm healspassed"]


def test_any_vital_and_any_player_can_be_chosen_and_a_step_leads_to_its_turn(driver, report):
    open_report(driver, report)
    click(driver, "max HP")
    assert texts(driver, ".chart .value") == ["30"] * 4
    click(driver, "Zoë")
    assert texts(driver, ".reading, #turn-details .code") == ["stance calm", "look", "only here"]
    click(driver, "turn 3")
    assert texts(driver, ".reading") == ["HP 22 +2"]


def test_it_follows_the_systems_theme_until_told_otherwise(driver, report):
    open_report(driver, report)
    light = style(driver, "body", "background-color")
    open_report(driver, report, dark=True)
    assert style(driver, "body", "background-color") != light
    click(driver, "Light / dark")
    assert style(driver, "body", "background-color") == light


def test_game_text_is_never_markup(driver, tmp_path):
    show(driver, tmp_path, awkward())
    for selector in ("h2", "#scenarios .name", "#message p", "#steps li", "#log", "#turn-details"):
        assert "<b>x</b> </script><!-- ]]> &amp;" in texts(driver, selector)[0]
    assert r"\x00\x07\x1b[2J\x9b \xff \ud800 \uffff Zoë 🐉" in texts(driver, "#log")[0]
    assert texts(driver, "b") == ["Then"]


def test_the_chart_gives_the_same_causes_as_the_table(driver, tmp_path):
    visit = visit_of([16, None, 20, 20, 15], {1: [("balm", 2)], 2: [("regen", 1)], 3: [("balm", 2)]})
    show(driver, tmp_path, Timeline(explained=["hp"], visits=[visit]))
    in_table = [
        cause
        for line in table(visit, "hp", ["hp"]).splitlines()[1:]
        if ":" not in line
        for cause in line[20:].split(", ")
        if cause
    ]
    assert texts(driver, ".chart .cause") == in_table
    assert texts(driver, ".chart .cause.unexplained") == [
        "unexplained +1",
        "unexplained -2",
        "unexplained -5",
    ]


def test_an_empty_run_does_not_look_like_a_pass(driver, tmp_path):
    show(driver, tmp_path)
    assert texts(driver, "h1") == ["Nothing ran"]


def test_a_thousand_scenarios_and_ten_thousand_turns(driver, tmp_path):
    visit = visit_of(range(10_001))
    expect(visit, 7_000, 5)
    long = Timeline(name="Long", verdict="failed", visits=[visit])
    for turn in visit.turns:
        turn.log = [LogLine(turn.ended_at, "output", f"round {turn.number}")]
        long.log += turn.log
    show(driver, tmp_path, *(balm(f"Balm {n}", f"a.feature:{n}", fails=False) for n in range(999)), long)
    assert len(listed(driver)) == 1000
    press(driver, Keys.LEFT)
    assert texts(driver, "#screen")[0].split()[1::2] == [f"{hp}/30>" for hp in range(6975, 7000)]
    assert texts(driver, "#log .marked span:last-child") == ["round 6999"]
    press(driver, "/", "balm 998")
    assert texts(driver, "h2") == ["Balm 998passed"]


def test_a_range_has_no_ring_as_it_expects_no_one_value(driver, tmp_path):
    timeline = balm()
    timeline.visits[0].checks[-1].wanted, timeline.visits[0].checks[-1].expected = "at most 20", None
    show(driver, tmp_path, timeline)
    assert texts(driver, ".chart .check.failed text") == ["expected at most 20"]
    assert texts(driver, ".chart .check.failed circle") == []
    assert len(texts(driver, ".chart .check.passed circle")) == 2


def test_a_check_in_another_unit_says_when_it_looked(driver, tmp_path):
    visit = visit_of([16, 18, 20], {})
    visit.checks.append(Check(2, "hp", "19", 19, 18, False, "after 7 seconds"))
    show(driver, tmp_path, Timeline(verdict="failed", visits=[visit]))
    assert any("HP after 7 seconds is 18, expected 19" in text for text in texts(driver, "li"))
