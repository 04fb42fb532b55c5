import pytest

from tests.evennia.example import evennia_project  # noqa: F401
from tests.search.support import groups, rows

pytestmark = pytest.mark.soak


def test_a_sweep_runs_on_the_evennia_example(evennia_project):  # noqa: F811
    result = evennia_project.cli("sweep", "features/balm.feature:9", "--seeds", "1..2", "--jobs", "2")
    assert (result.code, groups(result)) == (0, [(2, "passed")]), result
    assert "Repeated 1 run, with the same result." in result.out


def test_a_census_runs_on_the_evennia_example(evennia_project):  # noqa: F811
    result = evennia_project.cli("census")
    assert result.code == 0, result
    seen = {effect: row[3].partition(";")[0] for effect, row in rows(result).items() if row[0] == "acts"}
    assert seen == {
        "Balm": "HP 0 +2 +3 +3 +4 +4 +4",
        "Regeneration": "HP 0 +5 +5 +5 +5 +5 +5",
        "Poisoned": "HP 0 -5 -5 -5 -5 -5 -5",
    }
