/* The library for the real clock. It is library/faults.c and library/stacks.c, and replaces nothing else. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../library/coverage.h"
#include "../library/library.h"

/* Weak, so that musl's loader accepts this library, which then does nothing. */
#include <gnu/libc-version.h>
#pragma weak gnu_get_libc_version

static int owner;

void *find_real(const char *name) { return dlsym(RTLD_NEXT, name); }

void save_coverage(void) {} /* The counters are the other library's. */

bool has_own_memory(void) { return own_pid() == owner; }

nanos time_of_stack(void) {
    struct timespec now = read_real(CLOCK_MONOTONIC);
    return now.tv_sec * SECOND + now.tv_nsec;
}

EXPORT pid_t fork(void) {
    pid_t pid = REAL(fork)();
    if (pid == 0) owner = own_pid();
    return pid;
}

__attribute__((constructor)) static void start(void) {
    const char *path = getenv(STACKS_VARIABLE);
    if (!path || !gnu_get_libc_version || strlen(path) >= PATH_MAX) return;
    strcpy(state_path, path);
    owner = own_pid();
    watch_faults();
}
