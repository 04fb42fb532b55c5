/* A timerfd is a named pipe into which the sidecar writes the count of expiries.
 * Like the real thing it can be polled, duplicated and inherited, and it needs no thread. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common.h"

void name_pipe(const struct timer *timer, char path[PIPE_PATH_SIZE]) {
    const char *stem = timer->pipe_in_memory ? strrchr(state_path, '/') : state_path;
    snprintf(path, PIPE_PATH_SIZE, "%s%s.timer%d", timer->pipe_in_memory ? "/dev/shm" : "", stem,
             (int)(timer - state->timers));
}

static bool is_closed_everywhere(const struct timer *timer) {
    char path[PIPE_PATH_SIZE];
    name_pipe(timer, path);
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return errno == ENXIO;
    close(fd);
    return false;
}

static void release_closed_timers(void) {
    for (int i = 0; i < USED(timers); i++) {
        struct timer *timer = &state->timers[i];
        uint64_t inode = timer->pipe_inode;
        if (timer->kind == TIMER_PIPE && inode && is_closed_everywhere(timer) &&
            atomic_compare_exchange_strong(&timer->pipe_inode, &inode, 0))
            release_timer(timer);
    }
}

struct timer *timer_behind(struct file_id file) {
    for (int i = 0; file.inode && i < USED(timers); i++) {
        struct timer *timer = &state->timers[i];
        if (timer->kind == TIMER_PIPE &&
            is_same_file(file, (struct file_id){timer->pipe_device, timer->pipe_inode}))
            return timer;
    }
    return NULL;
}

static int open_pipe(struct timer *timer, bool in_memory, int flags) {
    char path[PIPE_PATH_SIZE];
    timer->pipe_in_memory = in_memory;
    name_pipe(timer, path);
    if (kernel_call(SYS_mknodat, AT_FDCWD, (long)path, S_IFIFO, 0, 0, 0) == 0) chmod(path, 0666);
    return open(path, O_RDWR | (flags & (TFD_NONBLOCK | TFD_CLOEXEC)));
}

int create_timerfd(int pid, clockid_t clock, int flags) {
    release_closed_timers();
    struct timer *timer = claim_timer(TIMER_PIPE, pid);
    if (!timer) return fail_with(ENOMEM);
    /* A folder that a virtual machine shares with its host may refuse named pipes. */
    int fd = open_pipe(timer, false, flags);
    if (fd < 0) fd = open_pipe(timer, true, flags);
    if (fd < 0) {
        release_timer(timer);
        return -1;
    }
    timer->clock = clock;
    struct file_id file = file_behind(fd);
    timer->pipe_device = file.device;
    timer->pipe_inode = file.inode;
    return fd;
}

int set_timerfd(struct timer *timer, int flags, const struct itimerspec *value, struct itimerspec *old) {
    char path[PIPE_PATH_SIZE];
    name_pipe(timer, path);
    uint64_t unread_expiries;
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0, 0, 0);
    kernel_call(SYS_read, fd, (long)&unread_expiries, sizeof unread_expiries, 0, 0, 0);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    return set_timer(timer, flags & TFD_TIMER_ABSTIME, value, old);
}
