import time

from harness_support import running

running.log_errors_in_delays()

from evennia.server.server import application

running.start_again_after_a_reload()

# Stepped time moves only once the portal is idle too, so after this it is listening. A refused first
# call would be retried after a random delay, and so change the game's dice from one run to the next.
time.sleep(0.1)
