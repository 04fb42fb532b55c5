from harness.errors import CouldNotTell


class OutOfOrder(CouldNotTell):
    """A step that cannot come where it does. Lint reports only a scenario's first, which causes the rest."""
