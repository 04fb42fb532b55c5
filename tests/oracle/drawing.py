"""Prints pickled plans. Hypothesis uses the constants of loaded modules, so this is a process of its own."""

import pickle
import sys
from dataclasses import replace

import hypothesis

from tests.oracle.scenarios import plans


def draw(count, seed):
    """Hypothesis draws families of like plans, so each gets a seed of its own for the details."""
    drawn = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(plans)
    def collect(plan):
        drawn.append(replace(plan, seed=seed * count + len(drawn)))

    collect()
    return drawn


if __name__ == "__main__":
    pickle.dump(draw(*map(int, sys.argv[1:])), sys.stdout.buffer)
