"""`sweep`: searches seeds and login phases."""
