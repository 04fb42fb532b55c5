/* Usage: clock-launcher [--file PROGRAM] COMMAND...
 *
 * Becomes the command, having chosen what puts it under the clock: the library for glibc or for musl, or the
 * tracer. With --file, the command's first word is only the name that the program is given. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <unistd.h>

#include "../common/common.h"
#ifdef __x86_64__
#include "../tracer/tracer.h"
#endif

static void prepare_for(const char *program) {
    if (!map_state(getenv(STATE_VARIABLE))) return; /* the sidecar says why */
    announce_process(getpid());
    /* Several may write it at once, but all write the same. */
    if (readlink("/proc/self/exe", state->launcher, sizeof state->launcher - 1) < 0) return;
    /* Addresses decide when a collector runs, and so when threads change turns. Docker forbids this. */
    if (state->settings.one_cpu) personality((unsigned)personality(~0u) | ADDR_NO_RANDOMIZE);
    enum program_kind kind = kind_of_program(program);
    preload_for(kind);
#ifdef __x86_64__
    if ((kind == PROGRAM_STATIC || kind == PROGRAM_GO) && !tracer_steps_us(ASKING_TRACER)) start_tracer();
#endif
}

int main(int count, char **arguments) {
    bool has_file = count > 2 && strcmp(arguments[1], "--file") == 0;
    if (count < 2) {
        fprintf(stderr, "Usage: %s [--file PROGRAM] COMMAND...\n", arguments[0]);
        return 2;
    }
    char path[PATH_MAX], **command = arguments + (has_file ? 3 : 1), *program = command[-has_file];
    if (find_program(program, !has_file, path)) program = path;
    prepare_for(program);
    execv(program, command);
    if (errno == ENOEXEC && !has_file && kind_of_program(program) == PROGRAM_OTHER) {
        /* A script with no #! line, which a shell would run too. */
        command[-1] = "sh";
        command[0] = program;
        execv("/bin/sh", command - 1);
    }
    fprintf(
        stderr,
        "Cannot run %s: %m. If it is a script, check its #! line, and that its lines do not end in CRLF.\n",
        program);
    return 127;
}
