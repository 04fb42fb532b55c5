from harness.coverage.lines import Coverage, Function, Source, as_bits
from harness.report.runs import RunFolder
from harness.running.results import Results
from tests.report.browser import open_report, wait_until_drawn
from tests.report.test_page import texts
from tests.report.timelines import balm


def report_of(project, coverage):
    timeline = balm("Balm heals", "features/a.feature:1", fails=False)
    timeline.coverage = coverage
    results = Results(RunFolder.create(project))
    results.add(timeline)
    results.write_reports()
    return results.folder.path / "report.html"


def test_it_lists_the_least_covered_file_first_with_the_functions_never_called(driver, tmp_path):
    functions = frozenset([Function(1, "do_look", 1), Function(3, "do_kick<int>", 3)])
    files = {
        "src/act.c": Source(as_bits([1, 2, 3]), as_bits([1, 2]), functions),
        "src/olc/edit.c": Source(as_bits([5]), 0, frozenset()),
    }
    open_report(driver, report_of(tmp_path, Coverage(files)))
    driver.find_element("link text", "Coverage 50.0%").click()
    driver.find_element("id", "files")
    rows = ["olc/edit.c0 of 1 0.0%", "act.c2 of 3 66.6%1 of 2do_kick<int>, line 3"]
    assert texts(driver, "#files tbody tr") == rows
    driver.find_element("css selector", "main input").send_keys("kick")
    assert driver.find_element("css selector", "#files tbody").text.endswith("do_kick<int>, line 3")
    assert texts(driver, "#files tbody tr:not([hidden])") == rows[1:]
    driver.find_element("partial link text", "Balm heals").click()
    wait_until_drawn(driver)
    assert "Balm heals" in texts(driver, "h2")[0]


def test_a_run_without_coverage_has_no_link(driver, tmp_path):
    open_report(driver, report_of(tmp_path, None))
    assert not driver.find_element("id", "coverage").is_displayed()
