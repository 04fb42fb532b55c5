import evennia
from evennia.server.portal.portal import application

# What the portal runs after a reload. The server starts itself again, so there is nothing to do.
evennia.EVENNIA_PORTAL_SERVICE.server_twistd_cmd = ["true"]
