"""`compare`: what a patch changed."""
