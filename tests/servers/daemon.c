/* Leaves its launcher the traditional way: two forks, a new session, and every signal reset. */
#include "dialogue.h"

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    if (fork() != 0) return 0;
    setsid();
    if (fork() != 0) return 0;
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    if (chdir("/") < 0) return 1;
    int listener = open_port(arguments);
    for (;;) select_input(players, listener, play_due_rounds(players, MAX_PLAYERS), NULL);
}
