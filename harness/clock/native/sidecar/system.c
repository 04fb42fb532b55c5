/* Small helpers over the real clock, memory and /proc. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sidecar.h"

nanos real_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

void *grow(void *items, int count, size_t item_size) {
    void *grown = realloc(items, (size_t)(count + 1) * item_size);
    if (!grown) abort();
    return grown;
}

int open_proc(const char *format, ...) {
    char path[128];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);
    return open(path, O_RDONLY);
}

ssize_t read_text(int fd, char *text, size_t room) {
    ssize_t size = pread(fd, text, room - 1, 0);
    text[size > 0 ? size : 0] = 0;
    return size;
}

ssize_t read_proc(int pid, const char *name, char *text, size_t room) {
    int fd = open_proc("/proc/%d/%s", pid, name);
    ssize_t size = read_text(fd, text, room);
    if (fd >= 0) close(fd);
    return size;
}

bool proc_file_contains(int pid, const char *name, const char *wanted) {
    static char window[32768];
    int fd = open_proc("/proc/%d/%s", pid, name);
    size_t length = strlen(wanted), kept = 0;
    bool found = false;
    for (ssize_t got; !found && (got = read(fd, window + kept, sizeof window - kept)) > 0;) {
        size_t size = kept + (size_t)got;
        found = memmem(window, size, wanted, length) != NULL;
        kept = size < length ? size : length;
        memmove(window, window + size - kept, kept);
    }
    if (fd >= 0) close(fd);
    return found;
}

const char *process_label(int pid) {
    static char label[64];
    char name[32];
    if (read_proc(pid, "comm", name, sizeof name) <= 0) return "the server";
    name[strcspn(name, "\n")] = 0;
    snprintf(label, sizeof label, "%s (pid %d)", name, pid);
    return label;
}
