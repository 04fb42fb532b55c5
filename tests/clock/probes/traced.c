/* Usage: traced HOW SERVICE_PORT --port N
 * Does one thing that the tracer must get right, and tells its player the outcome. */
#include "../../servers/dialogue.h"

#include <poll.h>

static void ignore(int) {}

static void sleep_through_signal(int player) {
    if (fork() == 0) _exit((int)sleep(1));
    struct timespec left = {0};
    int result = nanosleep(&(struct timespec){3, 0}, &left);
    dprintf(player, result ? "interrupted %ld" : "slept", left.tv_sec);
}

static void ask_service(int player, int port) {
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int service = socket(AF_INET, SOCK_STREAM, 0);
    char reply[16] = {0};
    sleep(1);
    if (connect(service, (struct sockaddr *)&address, sizeof address) < 0 || write(service, "?", 1) < 0)
        return;
    if (poll(&(struct pollfd){service, POLLIN, 0}, 1, 500) == 1 && read(service, reply, sizeof reply - 1) > 0)
        dprintf(player, "%s", reply);
}

/* Old servers give select their limit on open files, however large that is. */
static void select_beyond_set(int player) {
    static fd_set sets[2];
    memset(&sets[1], 0xff, sizeof sets[1]);
    FD_SET(player, &sets[0]);
    select(2 * FD_SETSIZE, &sets[0], NULL, NULL, &(struct timeval){1, 0});
    dprintf(player, "%s, %s", FD_ISSET(player, &sets[0]) ? "ready" : "empty",
            FD_ISSET(0, &sets[1]) ? "kept" : "overwritten");
}

int main(int, char **arguments) {
    int player = accept(open_port(arguments), NULL, NULL);
    if (!strcmp(arguments[1], "handled")) signal(SIGCHLD, ignore);
    if (!strcmp(arguments[1], "service"))
        ask_service(player, atoi(arguments[2]));
    else if (!strcmp(arguments[1], "select"))
        select_beyond_set(player);
    else
        sleep_through_signal(player);
    pause();
}
