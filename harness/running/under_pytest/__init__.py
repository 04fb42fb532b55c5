"""What stands behind the `game` fixture of mud_harness_pytest.py."""
