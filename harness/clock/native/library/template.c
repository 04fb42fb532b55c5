/* Lists the files that a process uses before it is frozen, and stops it short of seeded data. Lists what it
 * changes at any time, since that must not be done twice outside the scratch folder. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "library.h"

char snapshot_path[PATH_MAX];

struct snapshot *own_snapshot(void) {
    static struct snapshot *snapshot;
    static bool tried;
    if (!tried && environ) {
        tried = true;
        const char *path = getenv(SNAPSHOT_VARIABLE);
        if (path) snapshot = map_snapshot(strncpy(snapshot_path, path, PATH_MAX - 1));
    }
    return snapshot;
}

/* A program may clear its environment. */
__attribute__((constructor)) static void find_snapshot(void) { own_snapshot(); }

bool will_be_frozen(void) { return own_snapshot() && !own_snapshot()->is_frozen; }

void stop_until_copied(void) {
    if (!will_be_frozen() || !own_snapshot()->stops_early) return;
    int saved_errno = errno;
    accept_wake_signal();
    if (stepping()) state->wants_freezing = true;
    own_snapshot()->stopped_pid = own_pid();
    if (stepping()) ring_bell();
    await_release();
    errno = saved_errno;
}

char *with_number(char text[32], unsigned number) {
    char digits[12];
    size_t count = 0, end = strlen(text);
    for (; number || !count; number /= 10) digits[count++] = (char)('0' + number % 10);
    while (count) text[end++] = digits[--count];
    return text;
}

static long path_of(int fd, char path[PATH_MAX]) {
    char *name = with_number((char[32]){"/proc/self/fd/"}, (unsigned)fd);
    long length = fd == AT_FDCWD ? kernel_call(SYS_getcwd, (long)path, PATH_MAX, 0, 0, 0, 0) - 1
                                 : kernel_call(SYS_readlinkat, AT_FDCWD, (long)name, (long)path, PATH_MAX - 1, 0, 0);
    if (length > 0) path[length] = 0;
    return length;
}

static bool make_absolute(int folder, const char *path, char whole[PATH_MAX]) {
    long start = *path == '/' ? 0 : path_of(folder, whole);
    if (start < 0 || (size_t)start + strlen(path) + 2 > PATH_MAX) return false;
    if (start && *path) whole[start++] = '/';
    strcpy(whole + start, path);
    return *whole == '/';
}

/* With no links or dots. Of a path that does not exist, up to the first name that is missing. */
static bool make_real(char *whole, char real[PATH_MAX]) {
    const char *missing = "";
    long fd;
    while ((fd = kernel_call(SYS_openat, AT_FDCWD, (long)(*whole ? whole : "/"), O_PATH | O_CLOEXEC, 0, 0, 0)) < 0) {
        char *slash = strrchr(whole, '/');
        if (!slash) return false;
        *slash = 0;
        if (slash[1]) missing = slash + 1;
    }
    long length = path_of((int)fd, real);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    if (length <= 0 || (size_t)length + strlen(missing) + 3 > PATH_MAX) return false;
    if (*missing) strcat(strcat(real, length > 1 ? "/" : ""), missing);
    return true;
}

static bool is_seeded(const char *path, enum use use) {
    size_t length = strlen(path);
    for (const char *seeded = own_snapshot()->seeded; *seeded; seeded += strlen(seeded) + 1)
        if (!strncmp(seeded, path, length) && (!seeded[length] || (use == USE_LISTED && !strcmp(seeded + length, "/"))))
            return true;
    return false;
}

/* Not inlined, so that its buffers take no room on the stack of a server that is no template. */
__attribute__((noinline)) static void note_use(int folder, const char *path, enum use use) {
    char whole[PATH_MAX], real[PATH_MAX];
    if (!make_absolute(folder, path, whole) || !make_real(whole, real)) return;
    if (own_snapshot()->stops_early && is_seeded(real, use)) {
        stop_until_copied();
        return;
    }
    list_use(snapshot_path, use, real);
    /* A link on the way may come to lead elsewhere. */
    if (make_absolute(folder, path, whole) && strcmp(whole, real)) list_use(snapshot_path, use, whole);
}

void before_use(int folder, const char *path, enum use use) {
    if (will_be_frozen() && path && (*path || use == USE_LISTED)) note_use(folder, path, use);
}

__attribute__((noinline)) static void note_change(int folder, const char *path, enum change change) {
    char whole[PATH_MAX], real[PATH_MAX];
    bool exists = kernel_call(SYS_faccessat, folder, (long)path, F_OK, 0, 0, 0) == 0;
    if (exists ? change == CHANGE_IF_MISSING : change == CHANGE_REMOVING) return;
    enum use use = change == CHANGE_REMOVING ? USE_REMOVED : exists ? USE_MODIFIED : USE_CREATED;
    if (make_absolute(folder, path, whole) && make_real(whole, real)) list_use(snapshot_path, use, real);
}

void before_change(int folder, const char *path, enum change change) {
    before_use(folder, path, USE_LOOKED_AT);
    if (own_snapshot() && path && *path) note_change(folder, path, change);
}

void before_opening(int folder, const char *path, int flags) {
    if (flags & (O_WRONLY | O_RDWR | O_CREAT) && (flags & O_TMPFILE) != O_TMPFILE)
        before_change(folder, path, CHANGE_WRITING);
    else
        before_use(folder, path, USE_LOOKED_AT);
}

void before_stream(const char *path, const char *mode) {
    before_opening(AT_FDCWD, path, mode && strpbrk(mode, "wa+") ? O_WRONLY : O_RDONLY);
}

void note_call(int port) {
    if (own_snapshot()) list_use(snapshot_path, USE_CALLED, with_number((char[32]){""}, (unsigned)port));
}

/* The signal that freezes must reach every thread, and worker threads block all. */
static const sigset_t *freezable(int how, const sigset_t *set, sigset_t *copy) {
    return how != SIG_UNBLOCK && will_be_frozen() ? allowing_wake(set, copy) : set;
}

static __typeof__(pthread_sigmask) *real_pthread_sigmask, *real_sigprocmask;

/* In advance, because these are called in signal handlers and after vfork. */
__attribute__((constructor)) static void find_real_functions(void) {
    real_pthread_sigmask = REAL(pthread_sigmask);
    real_sigprocmask = REAL(sigprocmask);
}

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
    if (!real_sigprocmask) find_real_functions();
    return real_pthread_sigmask(how, freezable(how, set, &(sigset_t){0}), old);
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
    if (!real_sigprocmask) find_real_functions();
    return real_sigprocmask(how, freezable(how, set, &(sigset_t){0}), old);
}

/* V8 keeps its heap out of children, and a copy is one. */
EXPORT int madvise(void *address, size_t size, int advice) {
    if ((advice == MADV_DONTFORK || advice == MADV_WIPEONFORK) && will_be_frozen()) return 0;
    long result = kernel_call(SYS_madvise, (long)address, (long)size, advice, 0, 0, 0);
    return result < 0 ? fail_with((int)-result) : 0;
}
