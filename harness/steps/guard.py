"""Stops a run whose environment.py does not import the hooks, as no step could work in it."""

import sys
from typing import Any

from behave.exception import ConfigError
from behave.runner import Runner

NO_HOOKS = (
    "The harness's hooks are not loaded. environment.py, beside steps/, must say: from harness.hooks import *"
)

_feature_locations = Runner.feature_locations


def _feature_locations_if_hooked(runner: Any) -> Any:
    if runner.hooks and "harness.hooks" not in sys.modules:
        raise ConfigError(NO_HOOKS)
    return _feature_locations(runner)


# behave's first call after it has loaded environment.py and steps/.
Runner.feature_locations = _feature_locations_if_hooked
