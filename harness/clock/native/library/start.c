/* Attaches a process to the shared state. */
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "library.h"

/* Weak, so that musl's loader accepts the library: it then stays passive, and the harness says why. */
#pragma weak gnu_get_libc_version
#pragma weak dlvsym

struct state *state;
char state_path[PATH_MAX];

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
    const char *path = getenv(STATE_VARIABLE);
    if (!path || strlen(path) >= sizeof state_path || !gnu_get_libc_version) return;
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)path, O_RDWR | O_CLOEXEC, 0, 0, 0);
    if (fd < 0) return;
    long address = kernel_call(SYS_mmap, 0, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    if (address < 0) return;
    strcpy(state_path, path);
    state = (struct state *)address;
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
