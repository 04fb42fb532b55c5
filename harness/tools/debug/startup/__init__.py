"""Runs inside a Python server, which has this folder on its PYTHONPATH, and may lack the harness."""
