pytest_plugins = ["tests.databases", "tests.images", "tests.projects", "tests.evennia.example"]
