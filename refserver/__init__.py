"""A small telnet game server: ordinary timers, state in SQL. See docs/reference-server.md.

It starts once per scenario, so modules that are slow to import (typing, re, random, argparse, logging) stay
off the path to the first frame. That is why modules set TYPE_CHECKING themselves.
"""
