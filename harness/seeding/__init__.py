"""The state before the start: by SQL, files or a command. docs/seeding.md describes it."""

from harness.seeding.database import Database, close_all, create_database
from harness.seeding.plan import Character, Effect, Plan
from harness.seeding.seeder import Seeder

__all__ = ["Character", "Database", "Effect", "Plan", "Seeder", "close_all", "create_database"]
