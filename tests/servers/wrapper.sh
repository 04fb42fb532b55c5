#!/bin/sh
# A launcher like the "autorun" scripts of old games: it runs other programs, sleeps, and outlives the server.
echo "Starting at $(date -u +%Y-%m-%dT%H:%M:%S)"
sleep 2
"$@"
echo "The server ended with status $?"
