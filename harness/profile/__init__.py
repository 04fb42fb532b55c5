"""A profile is all that the harness knows about a game. docs/profile.md describes the format."""

from harness.profile.loading import bundled_names, load_profile
from harness.profile.placeholders import fill
from harness.profile.whole import Profile

__all__ = ["Profile", "bundled_names", "fill", "load_profile"]
