CONNECTION_SCREEN = "Sickbay is open. Type: connect <username> <password>"
