/* Usage: wrapper HOW COMMAND...
 * Starts the command in one of the ways that the C library offers. The command has two arguments. */
#define _GNU_SOURCE
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char **arguments) {
    char *how = arguments[1], **command = arguments + 2, line[4096];
    pid_t child;
    if (!strcmp(how, "execv")) execv(command[0], command);
    if (!strcmp(how, "execlp")) execlp(command[0], command[0], command[1], command[2], NULL);
    if (!strcmp(how, "execle")) execle(command[0], command[0], command[1], command[2], NULL, environ);
    if (!strcmp(how, "spawn-and-leave")) return posix_spawn(&child, command[0], NULL, NULL, command, environ);
    snprintf(line, sizeof line, "%s %s %s", command[0], command[1], command[2]);
    return !strcmp(how, "system") ? system(line) : 2;
}
