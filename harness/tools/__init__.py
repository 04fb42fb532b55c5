"""What the commands do, above the running of scenarios."""
