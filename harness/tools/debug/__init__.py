"""`mud-harness debug` and `run --hold`: a scenario held still, for a debugger."""
