import re
from textwrap import dedent, indent

from tests.projects import BALM_START

# Needs no server, so a scenario made of it costs nothing.
SEED = 'Given I use the "minimal" database'
BALM = f'{BALM_START}Then after "1" turns I have a current HP of "18"\n'


def feature(steps, name="One"):
    return f"Feature: Test\n  Scenario: {name}\n{indent(dedent(steps).strip(), '    ')}\n"


def reported(result):
    """{file's stem: ["LINE: text", ...]} of the problems that a run listed."""
    problems = {}
    for stem, text in re.findall(r"^features/(.+)\.feature\S*?:(\d+: .*)$", result.out, re.MULTILINE):
        problems.setdefault(stem, []).append(text)
    return problems


def own_hooks(project, code):
    project.write("environment.py", f"from harness import hooks\nfrom harness.hooks import *\n{dedent(code)}")


def own_steps(project, code):
    project.write("steps/own.py", f"from behave import given, step\n{dedent(code)}")
