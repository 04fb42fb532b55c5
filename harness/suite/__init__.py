"""Runs feature files: under plain behave through the hooks, and for the commands through `Suite`."""
