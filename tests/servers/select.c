/* Sleeps in select() until input comes or a round is due. */
#include "dialogue.h"

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    int listener = open_port(arguments);
    for (;;) select_input(players, listener, play_due_rounds(players, MAX_PLAYERS), NULL);
}
