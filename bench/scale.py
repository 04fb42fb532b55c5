"""Two jobs against one, and ten times the scenarios."""

import shutil
from statistics import median

from bench.measuring import ROOT, Target, scratch_project, show, timed, write_balm_suite
from harness.report.runs import RunFolder

REPEATS = 3


def results(project):
    return [
        (
            timeline.location,
            timeline.verdict,
            [[(turn.vitals, turn.text) for turn in v.turns] for v in timeline.visits],
        )
        for timeline in RunFolder.latest(project.path).timelines()
    ]


def measure():
    with scratch_project() as project:
        shutil.copytree(ROOT / "features", project.path / "features", dirs_exist_ok=True)
        seconds, outcomes = {1: [], 2: []}, []
        for jobs in (1, 2) * REPEATS:
            seconds[jobs].append(timed(project, "mud-harness", "run", "--jobs", str(jobs)).seconds)
            outcomes.append(results(project))
        one, two = median(seconds[1]), median(seconds[2])
        show(
            f"the full suite, {len(outcomes[0])} scenarios", f"{one:.1f} s with one job, {two:.1f} s with two"
        )
        yield Target("one job / two", one / two, at_least=1.6)
        yield Target("runs whose results differ", sum(other != outcomes[0] for other in outcomes), at_most=0)

    with scratch_project() as project:
        # The small suite runs before and after the large one, as a shared machine's speed drifts.
        runs = []
        for size in (100, 100, 1000, 100, 100):
            write_balm_suite(project, size)
            runs.append(timed(project, "mud-harness", "run"))
    large = runs.pop(2)
    seconds, peak_mb = median(run.seconds for run in runs), median(run.peak_mb for run in runs)
    show("100 scenarios", f"{seconds:.1f} s, {peak_mb:.0f} MB")
    show("1,000 scenarios", f"{large.seconds:.1f} s, {large.peak_mb:.0f} MB")
    yield Target("time, ten times the scenarios", large.seconds / seconds, at_most=11)
    yield Target("memory, ten times the scenarios", large.peak_mb / peak_mb, at_most=1.5)
