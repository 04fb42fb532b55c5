"""What a census costs, against one scenario for each effect. Both run with one job."""

import time
from statistics import median

from bench.measuring import Target, scratch_project, show, timed
from harness.profile import load_profile

REPEATS = 3
SCENARIO = """\
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "15"
    And I give the character a {effect} effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "6" turns I have a current HP of at least "1"
"""


def measure():
    with scratch_project() as project:
        effects = load_profile("reference").effects
        project.scenarios({effect: SCENARIO.format(effect=effect) for effect in effects})
        pairs = [(census_seconds(project), scenario_seconds(project)) for _ in range(REPEATS)]
    census, scenarios = map(median, zip(*pairs, strict=True))
    show(f"a census of {len(effects)} effects", f"{census:.1f} s")
    show("one scenario for each", f"{scenarios:.1f} s")
    yield Target("census / scenarios", median(first / second for first, second in pairs), at_most=1.25)


def census_seconds(project):
    started = time.perf_counter()
    result = project.cli("census")
    if result.code:
        raise SystemExit(repr(result))
    return time.perf_counter() - started


def scenario_seconds(project):
    # The effects that log an error fail their scenarios.
    return timed(project, "mud-harness", "run", must_pass=False).seconds
