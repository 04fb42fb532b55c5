/* Forks a process for each player. */
#include "dialogue.h"

#include <poll.h>

static void serve(int fd) {
    struct player player;
    greet(&player, fd);
    while (player.stage != GONE)
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, play_due_rounds(&player, 1)) > 0) read_input(&player);
}

int main(int, char **arguments) {
    int listener = open_port(arguments);
    signal(SIGCHLD, SIG_IGN);
    for (;;) {
        int fd = accept(listener, NULL, NULL);
        if (fd >= 0 && fork() == 0) {
            close(listener);
            serve(fd);
            return 0;
        }
        close(fd);
    }
}
