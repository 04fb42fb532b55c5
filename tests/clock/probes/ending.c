/* Usage: ending whole|client|heir --host HOST --port N
 * Ends as a player's line says. A client is a second process that connects to the first, and is passed the
 * lines. An heir is a second process that takes over the first one's listener. */
#include "../../servers/dialogue.h"

#include <signal.h>
#include <sys/wait.h>

static void crash(int) { raise(SIGSEGV); }

static void obey(const char *line) {
    if (!strncmp(line, "child ", 6)) {
        if (fork()) {
            wait(NULL);
            return;
        }
        sleep(1);
        line += 6;
    }
    if (!strncmp(line, "crash on SIGTERM", 16))
        signal(SIGTERM, crash);
    else if (!strncmp(line, "crash", 5))
        crash(0);
    if (!strncmp(line, "kill", 4)) raise(SIGKILL);
    if (!strncmp(line, "exit ", 5)) exit(atoi(line + 5));
}

/* Gives the status for `main` to return. */
static int read_lines(int from, int pass_to) {
    for (;;) {
        char line[64] = {0};
        ssize_t size = read(from, line, sizeof line - 1);
        if (size <= 0) pause();
        if (!strncmp(line, "return ", 7)) return atoi(line + 7);
        if (pass_to < 0 || write(pass_to, line, size) < 0) obey(line);
    }
}

int main(int, char **arguments) {
    int listener = open_port(arguments), client = -1;
    if (!strcmp(arguments[1], "heir") && fork()) pause();
    if (!strcmp(arguments[1], "client")) {
        struct sockaddr_in address;
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
        if (!fork()) {
            int fd = socket(AF_INET, SOCK_STREAM, 0);
            if (connect(fd, (struct sockaddr *)&address, sizeof address) < 0) return 1;
            return read_lines(fd, -1);
        }
        client = accept(listener, NULL, NULL);
    }
    return read_lines(accept(listener, NULL, NULL), client);
}
