/* Alarms, POSIX timers and timerfds. */
#include <fcntl.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "tracer.h"

enum { FIRST_TIMER_ID = 1 << 24 }; /* far above the kernel's own */

static long give_back(const struct tracee *tracee, int result, long address, const void *value, size_t size) {
    if (result < 0) return -errno;
    return !address || poke(tracee, address, value, size) ? 0 : -EFAULT;
}

static long set_alarm(const struct tracee *tracee, unsigned seconds) {
    struct itimerval old = {0};
    swap_alarm(tracee->process->pid, &(struct itimerval){.it_value = {seconds, 0}}, &old);
    return old.it_value.tv_sec + (old.it_value.tv_usec > 0);
}

static long use_itimer(const struct tracee *tracee) {
    const long *a = tracee->arguments;
    bool sets = tracee->number == SYS_setitimer;
    struct itimerval value = {0}, old;
    if (sets && a[1] && !peek(tracee, a[1], &value, sizeof value)) return -EFAULT;
    int result = swap_alarm(tracee->process->pid, sets ? &value : NULL, &old);
    return give_back(tracee, result, a[sets ? 2 : 1], &old, sizeof old);
}

static long create_timer(const struct tracee *tracee) {
    const long *a = tracee->arguments;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGALRM};
    /* The C library passes no more of the struct than the kernel uses. */
    if (a[1] && !peek(tracee, a[1], &event, offsetof(struct sigevent, sigev_notify_thread_id) + sizeof(int)))
        return -EFAULT;
    struct timer *timer = claim_timer(TIMER_POSIX, tracee->process->pid);
    if (!timer) return -EAGAIN;
    timer->clock = (clockid_t)a[0];
    timer->signal = event.sigev_notify == SIGEV_NONE ? 0 : event.sigev_signo;
    timer->signal_value = event.sigev_value.sival_ptr;
    if (event.sigev_notify == SIGEV_THREAD_ID) timer->tid = event.sigev_notify_thread_id;
    int id = FIRST_TIMER_ID + (int)(timer - state->timers);
    return give_back(tracee, 0, a[2], &id, sizeof id);
}

static struct timer *named_timer(const struct tracee *tracee) {
    struct stat file;
    if (tracee->number == SYS_timerfd_settime || tracee->number == SYS_timerfd_gettime)
        return stat_descriptor(tracee, tracee->arguments[0], &file)
                   ? timer_behind((struct file_id){file.st_dev, file.st_ino})
                   : NULL;
    unsigned index = (unsigned)tracee->arguments[0] - FIRST_TIMER_ID;
    return index < MAX_TIMERS && is_posix_timer_of(tracee->process->pid, &state->timers[index])
               ? &state->timers[index]
               : NULL;
}

static long use_timer(const struct tracee *tracee, struct timer *timer) {
    const long *a = tracee->arguments;
    struct itimerspec value, old = read_timer(timer);
    if (tracee->number == SYS_timer_gettime || tracee->number == SYS_timerfd_gettime)
        return give_back(tracee, 0, a[1], &old, sizeof old);
    if (tracee->number == SYS_timer_delete) release_timer(timer);
    if (tracee->number == SYS_timer_delete || tracee->number == SYS_timer_getoverrun) return 0;
    if (!peek(tracee, a[2], &value, sizeof value)) return -EFAULT;
    int result = timer->kind == TIMER_PIPE ? set_timerfd(timer, (int)a[1], &value, NULL)
                                           : set_timer(timer, a[1] & TIMER_ABSTIME, &value, NULL);
    return give_back(tracee, result, a[3], &old, sizeof old);
}

/* The kernel has checked the arguments by making a true one. Our pipe takes its place. */
static long replace_timerfd(struct tracee *tracee, long true_fd) {
    if (true_fd < 0) return true_fd;
    call_in(tracee, SYS_close, (long[6]){true_fd});
    int own_fd = create_timerfd(tracee->process->pid, (clockid_t)tracee->arguments[0], 0);
    if (own_fd < 0) return -errno;
    char path[PIPE_PATH_SIZE] = {0};
    name_pipe(timer_behind(file_behind(own_fd)), path);
    long page = scratch_page(tracee);
    poke(tracee, page, path, sizeof path);
    long fd = call_in(tracee, SYS_openat, (long[6]){AT_FDCWD, page, O_RDWR | (int)tracee->arguments[1]});
    close(own_fd);
    return fd;
}

bool begin_timer_call(struct tracee *tracee) {
    int first = (int)tracee->arguments[0];
    switch (tracee->number) {
    case SYS_alarm:
        answer(tracee, set_alarm(tracee, (unsigned)first));
        return true;
    case SYS_setitimer:
    case SYS_getitimer:
        if (first == ITIMER_REAL) answer(tracee, use_itimer(tracee));
        return true;
    case SYS_timer_create:
        if (is_game_clock(first)) answer(tracee, create_timer(tracee));
        return true;
    case SYS_timerfd_create:
        if (is_game_clock(first)) tracee->ending = replace_timerfd;
        return true;
    case SYS_timer_settime:
    case SYS_timer_gettime:
    case SYS_timer_getoverrun:
    case SYS_timer_delete:
    case SYS_timerfd_settime:
    case SYS_timerfd_gettime: {
        struct timer *timer = named_timer(tracee);
        if (timer) answer(tracee, use_timer(tracee, timer));
        return true;
    }
    }
    return false;
}
