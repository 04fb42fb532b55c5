"""Boots a server once, and gives each scenario a copy of it. docs/snapshots.md explains how."""
