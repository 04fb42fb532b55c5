"""`mutate`: finds scenarios that cannot fail."""
