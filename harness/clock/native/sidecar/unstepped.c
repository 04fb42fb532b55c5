/* Finds waits and timers that run on real time, because the server made them behind the clock's back.
 * Game time must not pass one by: the server would seem to do nothing, and a false check would pass. */
#include <dirent.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "sidecar.h"

/* Time stands still for a real wait. One that ends sooner than this was part of the server's work. */
#define PATIENCE_WITH_WAIT (100 * MILLISECOND)
#define PATIENCE_WITH_REPLY (3 * SECOND)
enum { MAX_NAME_SERVERS = 3 };

static bool is_poll(const struct timed_call *call) {
    return !strcmp(call->name, "poll") || call->number == SYS_ppoll;
}

/* The C library's resolver waits in a poll of its own, for a reply that time may run ahead of. */
static bool waits_for_datagram(int pid, const long *arguments) {
    struct pollfd first = {.fd = -1};
    char path[64], protocol[16] = {0};
    int memory = open_proc("/proc/%d/mem", pid);
    bool was_read = pread(memory, &first, sizeof first, arguments[0]) == sizeof first;
    close(memory);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, first.fd);
    return was_read && arguments[1] <= MAX_NAME_SERVERS &&
           getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1) > 0 &&
           !strncmp(protocol, "UDP", 3);
}

void check_wait(struct thread *thread, const char *text) {
    char *rest;
    const struct timed_call *call = timed_call(strtol(text, &rest, 10));
    long arguments[6];
    thread->real_wait = NULL;
    if (!call || rest == text) return;
    for (int i = 0; i < 6; i++) arguments[i] = (long)strtoul(rest, &rest, 16);
    if (!has_timeout(call, arguments) || has_timed_wait(thread->tid)) return;
    if ((is_poll(call) && waits_for_datagram(thread->pid, arguments)) || is_outside_wrapper(thread->pid))
        return;
    thread->real_wait = call;
    bool awaits_reply = is_poll(call) && arguments[1] == 1;
    thread->patience_ends = real_now() + (awaits_reply ? PATIENCE_WITH_REPLY : PATIENCE_WITH_WAIT);
}

struct obstacle real_wait_obstacle(const struct thread *thread) {
    const char *kind = real_now() < thread->patience_ends ? "real-wait" : why_unstepped(thread->pid);
    return (struct obstacle){kind, thread->pid, 0, thread->real_wait->name};
}

/* The library's timerfd is a pipe, so a true one is not of its making. */
static const char *real_timer_of(int pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    if (!folder) return NULL;
    const char *found = NULL;
    for (struct dirent *entry; !found && (entry = readdir(folder));) {
        char target[32] = {0};
        if (entry->d_name[0] == '.' ||
            readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) < 0)
            continue;
        if (!strcmp(target, "anon_inode:[timerfd]")) found = "timerfd";
        if (!strcmp(target, "anon_inode:[io_uring]")) found = "io_uring";
    }
    closedir(folder);
    char timers[4096];
    read_proc(pid, "timers", timers, sizeof timers);
    for (const char *rest = timers; !found && (rest = strstr(rest, "ClockID: ")); rest++)
        if (is_game_clock(atoi(rest + strlen("ClockID: ")))) found = "timer_create";
    return found;
}

/* Changes with the players' input, and since Linux 6.2 with the number of open files. */
static uint64_t circumstances(void) {
    uint64_t sum = input_so_far();
    for (int i = 0, pid; (pid = watched_pid(i)); i++) {
        char path[64];
        struct stat folder;
        snprintf(path, sizeof path, "/proc/%d/fd", pid);
        if (stat(path, &folder) == 0) sum += derive_key((uint64_t)pid, (uint64_t)folder.st_size);
    }
    return sum;
}

/* The search is slow, so it is made after a change, and otherwise now and then. */
bool has_real_timers(struct obstacle *obstacle) {
    enum { CALLS_BETWEEN_SEARCHES = 64 };
    static uint64_t searched_in;
    static unsigned calls;
    uint64_t present = circumstances();
    if (calls++ % CALLS_BETWEEN_SEARCHES && present == searched_in) return false;
    for (int i = 0, pid; (pid = watched_pid(i)); i++) {
        const char *found = real_timer_of(pid);
        if (!found || is_outside_wrapper(pid)) continue;
        *obstacle = (struct obstacle){why_unstepped(pid), pid, 0, found};
        calls = 0;
        return true;
    }
    searched_in = present;
    return false;
}
