import re

import pytest

from tests.search.support import groups, rows

pytestmark = pytest.mark.soak


def test_a_sweep_runs_on_the_evennia_example(evennia_project):
    result = evennia_project.cli("sweep", "features/balm.feature:9", "--seeds", "1..2", "--jobs", "2")
    assert (result.code, groups(result)) == (0, [(2, "passed")]), result
    assert "Repeated 1 run, with the same result." in result.out


def test_a_census_runs_on_the_evennia_example(evennia_project):
    result = evennia_project.cli("census")
    assert result.code == 0, result
    seen = {effect: row[3].partition(";")[0] for effect, row in rows(result).items() if row[0] == "acts"}
    assert seen.keys() == {"Balm", "Regeneration", "Poisoned"}
    assert seen["Balm"] == "HP 0 +2 +3 +3 +4 +4 +4"
    # turnbattle rolls 4 to 8 on its one tick.
    assert re.fullmatch(r"HP 0( \+[4-8])\1{5}", seen["Regeneration"])
    assert re.fullmatch(r"HP 0( -[4-8])\1{5}", seen["Poisoned"])
