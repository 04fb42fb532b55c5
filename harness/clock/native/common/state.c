/* Maps the shared state, and tells the sidecar when to look. */
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>

#include "common.h"

struct state *state;
char state_path[PATH_MAX];

bool map_state(const char *path) {
    size_t length = 0;
    for (; path && path[length] && length < PATH_MAX - 1; length++) state_path[length] = path[length];
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)state_path, O_RDWR | O_CLOEXEC, 0, 0, 0);
    if (fd < 0) return false;
    long address = kernel_call(SYS_mmap, 0, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    if (address < 0 || ((struct state *)address)->settings.version != STATE_VERSION) return false;
    state = (struct state *)address;
    return true;
}

void ring_bell(void) {
    state->bell++;
    if (state->bell_wanted && atomic_exchange(&state->bell_wanted, false))
        kernel_call(SYS_futex, (long)&state->bell, FUTEX_WAKE, 1, 0, 0, 0);
}
