"""Three small areas, each imported when a player first uses it."""
