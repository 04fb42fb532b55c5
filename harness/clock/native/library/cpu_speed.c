/* Abseil, and so Node's newer versions, looks for the CPU's speed when a lock is first contended. Without this
 * file it times sleeps until two agree, which game time never lets them. That would hold the thread up for
 * 255 ms, at a moment that a race decides. */
#include <string.h>
#include <sys/mman.h>

#include "library.h"

bool is_cpu_speed_file(const char *path) {
    return path && strcmp(path, "/sys/devices/system/cpu/cpu0/tsc_freq_khz") == 0 && stepping();
}

int open_cpu_speed(void) {
    static const char kilohertz[] = "2000000\n";
    long fd = kernel_call(SYS_memfd_create, (long)"cpu-speed", MFD_CLOEXEC, 0, 0, 0, 0);
    if (fd < 0) return fail_with(ENOENT);
    kernel_call(SYS_pwrite64, fd, (long)kilohertz, sizeof kilohertz - 1, 0, 0, 0);
    return (int)fd;
}
