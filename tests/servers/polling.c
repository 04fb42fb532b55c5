/* Looks at its sockets ten times a second, so it answers nothing until time moves. */
#include "dialogue.h"

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    int listener = open_port(arguments);
    for (;;) {
        usleep(100000);
        select_input(players, listener, 0, NULL);
        play_due_rounds(players, MAX_PLAYERS);
    }
}
