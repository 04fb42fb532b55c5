import signal

pytest_plugins = [
    "tests.databases",
    "tests.images",
    "tests.projects",
    "tests.evennia.example",
    "tests.evennia.rigged",
]

# A shell starts background jobs with Ctrl-C ignored. Children inherit that, and tests interrupt them.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
