/* Attaches a process to the shared state. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>

/* Weak, so that musl's loader accepts this library too: it then stays passive, as after a static wrapper. */
#pragma weak gnu_get_libc_version
#pragma weak dlvsym

static bool fits_c_library(void) { return gnu_get_libc_version; }

/* Before glibc 2.36, dlsym gives the oldest version, which has another kind of condition variable, say. */
static void *find_newer(const char *name) {
    static const char *const versions[][2] = {{"pthread_cond_", "GLIBC_2.3.2"},
                                              {"realpath", "GLIBC_2.3"},
                                              {"nftw", "GLIBC_2.3.3"},
                                              {"glob", "GLIBC_2.27"}};
    for (size_t i = 0; dlvsym && i < sizeof versions / sizeof *versions; i++)
        if (!strncmp(name, versions[i][0], strlen(versions[i][0]))) return dlvsym(RTLD_NEXT, name, versions[i][1]);
    return NULL;
}
#else
static bool fits_c_library(void) { return true; }

#define find_newer(name) NULL

/* system() and popen() start the shell without our exec functions, and it may need the other library. */
__attribute__((constructor)) static void prepare_for_shell(void) { preload_for(PROGRAM_OTHER); }
#endif

void *find_real(const char *name) {
    int saved_errno = errno;
    void *found = find_newer(name);
    if (!found) found = dlsym(RTLD_NEXT, name);
    errno = saved_errno;
    return found;
}

static void attach(void) {
    const char *path = getenv(STATE_VARIABLE);
    if (!path || !fits_c_library() || tracer_steps_us(OFFERING_LIBRARY) || !map_state(path)) return;
    install_wake_handler();
    join_server();
}

/* A debugger that runs inside the server calls this, as it needs real time while game time is frozen. */
static PER_THREAD bool is_excused;

EXPORT void mud_harness_excuse_thread(bool excused) { is_excused = excused; }

/* Other libraries' constructors may call us before ours has run, and a sanitizer before there is an
 * environment. */
bool stepping(void) {
    static bool tried;
    if (!tried && environ) {
        tried = true;
        attach();
    }
    return state != NULL && !is_excused;
}

nanos time_of_stack(void) { return state->settings.now; }

__attribute__((constructor)) static void start(void) {
    if (!stepping()) return;
    /* The output goes to a file, where a full buffer would hold back the ready line. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    watch_faults();
}
