/* Opens files. /dev/urandom or /dev/random gives a descriptor whose reads come from the seeded stream. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

static bool is_random_device(const char *path) {
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0) && stepping();
}

static int open_noting(int folder, const char *path, int flags, mode_t mode) {
    if (is_cpu_speed_file(path)) return open_cpu_speed();
    before_opening(folder, path, flags);
    int fd = REAL(openat)(folder, path, flags, mode);
    struct descriptor *descriptor = fd >= 0 && is_random_device(path) ? note_descriptor(fd) : NULL;
    if (descriptor) descriptor->is_random_device = true;
    return fd;
}

static mode_t mode_for(int flags, va_list rest) {
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

EXPORT int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = mode_for(flags, rest);
    va_end(rest);
    return open_noting(AT_FDCWD, path, flags, mode);
}

EXPORT int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = mode_for(flags, rest);
    va_end(rest);
    return open_noting(folder, path, flags, mode);
}

static ssize_t read_stream(void *cookie, char *buffer, size_t size) {
    return read((int)(intptr_t)cookie, buffer, size);
}

static int close_stream(void *cookie) { return close((int)(intptr_t)cookie); }

/* stdio reads through a private entry point, so its stream needs functions of ours. */
EXPORT FILE *fopen(const char *path, const char *mode) {
    before_stream(path, mode);
    if (!is_random_device(path) || mode[0] != 'r') return REAL(fopen)(path, mode);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return NULL;
    cookie_io_functions_t functions = {.read = read_stream, .close = close_stream};
    FILE *stream = fopencookie((void *)(intptr_t)fd, "r", functions);
    if (!stream) close(fd);
#ifdef __GLIBC__
    if (stream) stream->_fileno = fd; /* C++ streams read from fileno() themselves */
#endif
    return stream;
}

#ifdef __GLIBC__
EXPORT int __open_2(const char *path, int flags) { return open_noting(AT_FDCWD, path, flags, 0); }

EXPORT int open64(const char *path, int flags, ...) __attribute__((alias("open")));
EXPORT int openat64(int folder, const char *path, int flags, ...) __attribute__((alias("openat")));
EXPORT int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));
EXPORT FILE *fopen64(const char *path, const char *mode) __attribute__((alias("fopen")));
#endif
