"""A profile as one file, with all that it inherits."""

import re
from typing import Any

from harness.engine.secrets import MASK
from harness.profile import Profile
from harness.profile.loading import merged_data

_IN_URL = re.compile(r"(://[^:/@]*:)[^@]*(?=@)|([?&]password=)[^&]*")


def as_toml(profile: Profile) -> str:
    import tomli_w

    return tomli_w.dumps(_without_passwords(merged_data(profile), ""), multiline_strings=True)


def _without_passwords(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _without_passwords(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_passwords(item, key) for item in value]
    if not isinstance(value, str):
        return value
    if key.lower().endswith("password") and "{" not in value:
        return MASK
    return _IN_URL.sub(lambda match: (match[1] or match[2]) + MASK, value)
