pytest_plugins = ["tests.databases", "tests.evennia.example", "tests.images", "tests.projects"]
