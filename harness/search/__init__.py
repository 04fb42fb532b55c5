"""Looks for the bugs that nobody wrote an assertion for. docs/searching.md describes the commands."""
