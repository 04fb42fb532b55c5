/* Attaches a process to the shared state. */
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"

/* Weak, so that musl's loader accepts the library: it then stays passive, and the harness says why. */
#pragma weak gnu_get_libc_version
#pragma weak dlvsym

void *find_real(const char *name) {
    int saved_errno = errno;
    void *found = NULL;
    /* Before glibc 2.36, dlsym gives the oldest version, which has another kind of condition variable. */
    if (dlvsym && strcmp(name, "pthread_cond_timedwait") == 0) found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    if (!found) found = dlsym(RTLD_NEXT, name);
    errno = saved_errno;
    return found;
}

static void attach(void) {
    if (!gnu_get_libc_version || !map_state(getenv(STATE_VARIABLE))) return;
    install_wake_handler();
    join_server();
}

/* Other libraries' constructors may call us before ours has run. */
bool stepping(void) {
    static bool tried;
    if (!tried) {
        tried = true;
        attach();
    }
    return state != NULL;
}

__attribute__((constructor)) static void start(void) {
    /* The output goes to a file, where a full buffer would hold back the ready line. */
    if (stepping()) setvbuf(stdout, NULL, _IOLBF, 0);
}
