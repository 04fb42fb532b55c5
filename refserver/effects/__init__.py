"""Timed effects on a character."""
