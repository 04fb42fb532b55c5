"""Runs many scenarios in one call of behave."""

from itertools import cycle
from textwrap import indent

KEYWORDS = ("Given", "When", "Then", "And", "But", "*")


def run(project, scenarios, *flags):
    """From {name: steps without keywords}. A name may begin with a tag. Returns the result and timelines."""
    lines, keywords = ["Feature: Test"], cycle(KEYWORDS)
    for name, (first, *rest) in scenarios.items():
        tags = [word for word in name.split() if word.startswith("@")]
        lines += [*tags, f"Scenario: {name}", indent(f"Given {first}", "  ")]
        lines += [indent(f"{next(keywords)} {step}", "  ") for step in rest]
    project.write("features/test.feature", "\n".join(lines) + "\n")
    result = project.behave("--format=progress", *flags)
    assert "Traceback" not in result.out, result
    timelines = project.timelines()
    assert timelines.keys() == scenarios.keys(), result
    return result, timelines
