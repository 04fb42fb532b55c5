from tests.projects import BALM_START

BALM = [16, 18, 20, 22, 22, 23, 23, 23, 24]


def balm_steps(values):
    """Balm 20 for 3 turns, with a check for each turn from 0. In a first scenario those start on line 11."""
    checks = (
        f'And after "{min(turn, 1)}" turns I have a current HP of "{hp}"\n' for turn, hp in enumerate(values)
    )
    return BALM_START + "".join(checks)


def without_pattern(project, name):
    """A profile like the reference server's, less one of its log patterns."""
    project.write("game.toml", f'extends = "reference"\n[log.causes]\n"{name}" = false\n')
    return "game.toml"
