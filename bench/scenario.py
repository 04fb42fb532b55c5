"""The nine-reading balm scenario: stepped, on real 5 s rounds, and against the floor."""

from statistics import median

from bench.floor import floor_seconds, seeded_database
from bench.measuring import Target, one_core, scratch_project, show, timed, write_balm_suite

SUITE = 50
REPEATS = 5
REAL_ROUNDS = 'extends = "reference"\n[turn]\nreal_seconds = false\n'


def measure():
    with scratch_project() as project:
        seeded = seeded_database(project.path)
        write_balm_suite(project, SUITE)
        timed(project, "behave")  # checks the template, which is done once
        floors, copies, boots = [], [], []
        with one_core():
            for _ in range(REPEATS):  # in turn, so that all see the same machine
                floors.append(sum(floor_seconds(seeded) for _ in range(SUITE)) / SUITE)
                copies.append(timed(project, "behave").each)
                boots.append(timed(project, "behave", "-D", "snapshot=off").each)
        floor, stepped = median(floors), median(copies)
        show("floor", f"{floor * 1000:.1f} ms")
        show(f"stepped, in a suite of {SUITE}", f"{stepped * 1000:.1f} ms")
        show(
            "the same with a boot each", f"{median(boots) * 1000:.1f} ms, {median(boots) / floor:.2f} x floor"
        )
        yield Target("stepped / floor, on one core", stepped / floor, at_most=1.5)

        write_balm_suite(project, 1)
        project.write("real.toml", REAL_ROUNDS)
        real = timed(project, "behave", "-D", "clock=real", "-D", "profile=real.toml").each
        show("real clock, 5 s rounds", f"{real:.1f} s")
        yield Target("real / stepped", real / stepped, at_least=200)
