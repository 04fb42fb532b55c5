from harness.gherkin.scenarios import Scenario
from harness.report.runs import RunFolder
from harness.running.history import History
from harness.timeline import Timeline


def record(project, *results):
    folder = RunFolder.create(project)
    for line, (name, verdict, seconds) in enumerate(results):
        folder.add(Timeline(name=name, location=f"a.feature:{line}", verdict=verdict, real_seconds=seconds))
    folder.finish()


def cases(*names):
    return [Scenario("a.feature", 1, "a.feature:1", name) for name in names]


def test_the_longest_come_first_and_the_unknown_before_them(tmp_path):
    record(tmp_path, ("short", "passed", 9), ("long", "passed", 2))
    record(tmp_path, ("short", "passed", 1))
    assert History(tmp_path).longest_first(cases("short", "long", "new")) == cases("new", "long", "short")


def test_a_result_outlasts_its_run_folder(tmp_path):
    record(tmp_path, ("old", "passed", 1), ("broken", "failed", 1))
    History(tmp_path)
    for _ in range(21):
        record(tmp_path, ("other", "passed", 1))
    assert History(tmp_path).not_passed(cases("old", "broken", "other")) == cases("broken")


def test_a_pass_does_not_hide_the_failure_of_a_namesake(tmp_path):
    record(tmp_path, ("twin", "failed", 1), ("twin", "passed", 1))
    assert History(tmp_path).not_passed(cases("twin")) == cases("twin")


def test_a_damaged_summary_is_made_again(tmp_path):
    record(tmp_path, ("good", "passed", 1))
    (tmp_path / ".harness/history.json").write_text("{")
    assert History(tmp_path).not_passed(cases("good", "new")) == cases("new")
