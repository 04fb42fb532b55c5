"""What helps to write and understand scenarios: the logic of `explain`, `record`, `play` and `compare`."""
