from evennia.server.portal.portal import application
