"""`record`: fills in expected values."""
