"""Figures over many seeds, for `sweep` and `compare --seeds`."""
