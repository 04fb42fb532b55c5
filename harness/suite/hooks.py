"""What happens around a run and around each scenario."""

from typing import Any

from harness.errors import CouldNotTell
from harness.report.runs import RunFolder
from harness.suite import interrupts
from harness.suite.matching import OWN_BEFORE_ALL, Steps
from harness.suite.project import project_of
from harness.suite.run import Run


def before_all(context: Any) -> None:
    runner = context._runner
    context.config.setup_logging()
    interrupts.treat_sigterm_as_ctrl_c()
    if run_of(runner) is None:  # A command brings its own.
        project = project_of(runner)
        runner.harness_run = Run(project, context.config.userdata, folder=RunFolder.create(project))
        # Cleanups run even if the project's own after_ hooks have displaced these.
        context.add_cleanup(after_all, context)
    run = runner.harness_run
    runner.step_registry = run.steps = Steps(runner.step_registry, run.perform)
    if run.folder:
        scenarios = (scenario for feature in runner.features for scenario in feature.walk_scenarios())
        chosen = [scenario for scenario in scenarios if scenario.should_run(context.config)]
        run.share_servers(chosen)
        if False:
            run.start_ahead(chosen)


def before_scenario(context: Any, scenario: Any) -> None:
    context.add_cleanup(after_scenario, context, scenario)
    _required_run(context).begin(context, scenario)


def after_scenario(context: Any, scenario: Any) -> None:
    if run := run_of(context._runner):
        with interrupts.held_back():
            run.end()


def after_all(context: Any) -> None:
    if run := run_of(context._runner):
        with interrupts.held_back():
            context._runner.harness_run = None
            run.close()


def run_of(runner: Any) -> Run | None:
    return getattr(runner, "harness_run", None)


def _has_own_hooks_between_scenarios(runner: Any) -> bool:
    return any(
        name.startswith(("before_", "after_"))
        and not name.endswith("_all")
        and hook not in (before_scenario, after_scenario)
        for name, hook in runner.hooks.items()
    )


def _required_run(context: Any) -> Run:
    run = run_of(context._runner)
    if run is None:
        raise CouldNotTell(OWN_BEFORE_ALL)
    return run
