"""Reads feature files as people save them, and refuses those that would pass without testing."""
