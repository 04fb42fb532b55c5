import re
from collections import Counter

from tests.report.browser import open_report

BARS = """
return [...document.querySelectorAll(`svg[aria-label="${arguments[0]}"] .bar`)].map((bar) => {
  const box = bar.getBoundingClientRect();
  return [bar.textContent, box.height, box.left - bar.ownerSVGElement.getBoundingClientRect().left];
});
"""


def test_the_histograms_show_the_runs_on_one_scale(fights, driver):
    arena, _ = fights
    open_report(driver, arena.path / ".harness/balance/report.html")
    dagger, [wand] = (driver.execute_script(BARS, f"turns:8 of {weapon}") for weapon in ("dagger", "wand"))
    counts = sorted(Counter(int(run["turns:8"]) for run in arena.runs()[:12]).items())
    assert [tuple(map(int, re.match(r"(\d+): (\d+) run", text).groups())) for text, _, _ in dagger] == counts
    assert [round(12 * height / wand[1]) for _, height, _ in dagger] == [count for _, count in counts]
    assert wand[2] < dagger[0][2] < dagger[-1][2]


def test_the_page_has_the_terminals_tables_and_takes_the_games_text_as_text(fights, driver):
    arena, result = fights
    open_report(driver, arena.path / ".harness/balance/report.html", size=(400, 800), dark=True)
    shown = driver.execute_script("return document.querySelector('main').innerText").split()
    tables = result.out.partition("A fight (")[2].partition("Report:")[0].split()
    words = iter(shown)
    assert [word for word in tables[1:] if word not in words] == []
    assert driver.execute_script("return document.documentElement.scrollWidth") <= 400
