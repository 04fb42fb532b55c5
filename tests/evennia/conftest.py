from tests.evennia.example import evennia_project  # noqa: F401
