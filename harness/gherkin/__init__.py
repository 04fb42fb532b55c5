"""All that touches behave: the reader of feature files, the matching of steps, and the runner."""
