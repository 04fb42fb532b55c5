"""Runs one probe with each effect and without any, and tells the effects apart by what it sees."""
