from harness.timeline import Step, Timeline
from harness.tools.outcomes import outcome_of


def failure(message, line=5):
    return outcome_of(
        Timeline(verdict="failed", message=message, steps=[Step("When", "I wait", line, "failed")])
    )


def logged(text, turn=1, line=5):
    return failure(
        f"The server logged an error on turn {turn}:\n\n  {text}\n\nIts last lines:\n  {turn * 'a'}", line
    )


def test_numbers_dates_addresses_and_random_names_do_not_split_a_group():
    first = logged("Mon Jan 5 9:00 AM: Zabcdefgh fell at -3, 60 (0x7fa3)")
    second = logged("Tue Oct 16 11:30 PM: Zqrstuvwx fell at 112, -1 (0xbe01)", turn=4, line=9)
    assert first == second


def test_different_errors_are_different_groups():
    assert logged("A monster is off the map") != logged("A door leads nowhere")


def test_crashes_are_told_apart_by_their_exception():
    crash = "The server exited with status 1 on turn 2.\n\nIts last lines:\n  "
    assert failure(crash + "IndexError: 4") == failure(crash + "IndexError: 7", line=9)
    assert failure(crash + "IndexError: 4") != failure(crash + "KeyError: 4")


def test_assertions_are_told_apart_by_their_step():
    assert failure('Did not see "1".', line=5) != failure('Did not see "2".', line=6)
