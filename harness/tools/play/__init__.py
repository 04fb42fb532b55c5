"""`mud-harness play`: a game by hand, written down as steps."""
