"""What a census costs, against one scenario for each effect under plain behave."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.profile import load_profile

_BIN = Path(sys.executable).parent
_SCENARIO = """
  Scenario: {effect}
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "15"
    And I give the character a {effect} effect of "4" for "4" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "6" turns I have a current HP of at least "1"
"""


def census_and_scenario_seconds() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        _seconds(project, "mud-harness", "init", ".")
        census = _seconds(project, "mud-harness", "census")
        scenarios = (_SCENARIO.format(effect=effect) for effect in load_profile("reference").effects)
        (project / "features" / "each.feature").write_text("Feature: Each effect\n" + "".join(scenarios))
        # The effects that log an error fail their scenarios.
        return census, _seconds(project, "behave", "features/each.feature", status=1)


def _seconds(project: Path, program: str, *arguments: str, status: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run([_BIN / program, *arguments], cwd=project, capture_output=True, text=True)
    if done.returncode != status:
        raise SystemExit(f"{program} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


if __name__ == "__main__":
    census, scenarios = census_and_scenario_seconds()
    print(f"census {census:.1f} s, one scenario an effect {scenarios:.1f} s, ratio {census / scenarios:.2f}")
