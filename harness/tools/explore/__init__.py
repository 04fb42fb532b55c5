"""`mud-harness explore`: plays by itself, and writes a scenario for each way in which the game breaks."""
