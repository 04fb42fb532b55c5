"""The nine-reading balm scenario: stepped, on real 5 s rounds, and against the floor."""

from statistics import median

from bench.floor import floor_seconds, seeded_database
from bench.measuring import Target, scratch_project, show, timed, write_balm_suite

SUITE = 50
REPEATS = 5
ONE_CORE = 'extends = "reference"\n[server]\nstart_ahead = false\n'
REAL_ROUNDS = 'extends = "reference"\n[turn]\nreal_seconds = false\n'


def measure():
    with scratch_project() as project:
        seeded = seeded_database(project.path)
        write_balm_suite(project, SUITE)
        project.write("serial.toml", ONE_CORE)
        floors, suites, serial = [], [], []
        for _ in range(REPEATS):  # in turn, so that both see the same machine
            floors.append(sum(floor_seconds(seeded) for _ in range(SUITE)) / SUITE)
            suites.append(timed(project, "behave").each)
            serial.append(timed(project, "behave", "-D", "profile=serial.toml").each)
        floor, stepped = median(floors), median(suites)
        show("floor", f"{floor * 1000:.1f} ms")
        show(f"stepped, in a suite of {SUITE}", f"{stepped * 1000:.1f} ms")
        show(
            "the same without start_ahead",
            f"{median(serial) * 1000:.1f} ms, {median(serial) / floor:.2f} x floor",
        )
        yield Target("stepped / floor", stepped / floor, at_most=1.5)

        write_balm_suite(project, 1)
        project.write("real.toml", REAL_ROUNDS)
        real = timed(project, "behave", "-D", "clock=real", "-D", "profile=real.toml").each
        show("real clock, 5 s rounds", f"{real:.1f} s")
        yield Target("real / stepped", real / stepped, at_least=200)
