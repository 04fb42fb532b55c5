"""Plays a scenario: the server, its clock and the clients, judged by the rules of evidence."""
