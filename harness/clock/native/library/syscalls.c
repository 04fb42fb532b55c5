/* syscall(), through which Rust, C++ and others reach futexes, clocks, waits and randomness. */
#include <linux/futex.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "library.h"

static long with_errno(long result) {
    return result < 0 && result > -4096 ? fail_with((int)-result) : result;
}

static long pass_on(long number, const long *arguments) {
    const long *a = arguments;
    return with_errno(kernel_call(number, a[0], a[1], a[2], a[3], a[4], a[5]));
}

static long futex_wait(long *arguments) {
    int operation = (int)arguments[1], command = operation & FUTEX_CMD_MASK;
    const struct timespec *time = (const struct timespec *)arguments[3];
    if (!is_valid(time)) return pass_on(SYS_futex, arguments);

    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    nanos due = command == FUTEX_WAIT ? due_after(from_timespec(time)) : own_due_at(clock, time);
    /* Even with no time left, the kernel would put the thread to sleep for a moment of real time. */
    if (!time_until(due)) {
        note_expired_wait();
        return fail_with(*(_Atomic uint32_t *)arguments[0] == (uint32_t)arguments[2] ? ETIMEDOUT : EAGAIN);
    }
    /* Only a wait that has a time-out is interrupted by a signal, rather than restarted. */
    struct timespec real_time = {1LL << 32, 0};
    arguments[3] = (long)&real_time;
    long result;
    return TIMES_OUT(due, result, pass_on(SYS_futex, arguments)) ? fail_with(ETIMEDOUT) : result;
}

static long futex(long *arguments) {
    int command = (int)arguments[1] & FUTEX_CMD_MASK;
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return pass_on(SYS_futex, arguments);
    long result = futex_wait(arguments);
    if (result == 0) await_cpu();
    return result;
}

/* The kernel's sets of signals are shorter than the C library's. */
static const sigset_t *widened(long set, sigset_t *copy) {
    sigemptyset(copy);
    return set ? memcpy(copy, (const void *)set, _NSIG / 8) : NULL;
}

/* Unlike the functions of the same names, these two calls give back the time that is left. */
static long poll_or_select(long number, const long *a) {
    struct timespec *time = (struct timespec *)a[number == SYS_ppoll ? 2 : 4];
    nanos due = is_valid(time) ? due_after(from_timespec(time)) : NEVER;
    sigset_t mask;
    int result = number == SYS_ppoll ? ppoll((void *)a[0], (nfds_t)a[1], time, widened(a[3], &mask))
                                     : pselect((int)a[0], (void *)a[1], (void *)a[2], (void *)a[3], time,
                                               widened(a[5] ? *(const long *)a[5] : 0, &mask));
    if (due != NEVER) *time = to_timespec(time_until(due));
    return result;
}

static long unstepped_call(long number, long *a) {
    struct timespec copy;
    if (number == SYS_clock_gettime && fixed_date((clockid_t)a[0]))
        return clock_gettime((clockid_t)a[0], (struct timespec *)a[1]);
    if (number == SYS_futex && ((int)a[1] & ~FUTEX_PRIVATE_FLAG) == (FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME))
        a[3] = (long)on_real_calendar((const struct timespec *)a[3], &copy);
    return pass_on(number, a);
}

static void prepare_for_snapshot(long number, long *a) {
    if (number == SYS_openat) before_opening((int)a[0], (const char *)a[1], (int)a[2]);
    if (number == SYS_statx || number == SYS_newfstatat)
        before_use((int)a[0], (const char *)a[1], USE_LOOKED_AT);
    if (number == SYS_tgkill) a[1] = true_tid((int)a[0], (int)a[1]);
    if (number == SYS_tgkill || number == SYS_kill) a[0] = true_pid((int)a[0]);
}

EXPORT long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (own_snapshot()) prepare_for_snapshot(number, a);
    if (!stepping()) return unstepped_call(number, a);

    sigset_t mask;
    switch (number) {
    case SYS_futex:
        return futex(a);
    case SYS_clock_gettime:
        if (!is_game_clock((clockid_t)a[0])) break;
        return clock_gettime((clockid_t)a[0], (struct timespec *)a[1]);
    case SYS_nanosleep:
        return nanosleep((const struct timespec *)a[0], (struct timespec *)a[1]);
    case SYS_clock_nanosleep:
        return with_errno(-clock_nanosleep((clockid_t)a[0], (int)a[1], (const struct timespec *)a[2],
                                           (struct timespec *)a[3]));
    case SYS_gettimeofday:
        return game_gettimeofday((void *)a[0], (void *)a[1]);
    case SYS_ppoll:
    case SYS_pselect6:
        return poll_or_select(number, a);
    case SYS_epoll_pwait:
        return epoll_pwait((int)a[0], (void *)a[1], (int)a[2], (int)a[3], widened(a[4], &mask));
    case SYS_epoll_pwait2:
        return epoll_pwait2((int)a[0], (void *)a[1], (int)a[2], (void *)a[3], widened(a[4], &mask));
    case SYS_rt_sigtimedwait:
        if (!a[0]) break;
        return sigtimedwait(widened(a[0], &mask), (void *)a[1], (void *)a[2]);
    case SYS_setitimer:
        return setitimer((int)a[0], (void *)a[1], (void *)a[2]);
    case SYS_getitimer:
        return getitimer((int)a[0], (void *)a[1]);
    case SYS_timerfd_create:
        return timerfd_create((int)a[0], (int)a[1]);
    case SYS_timerfd_settime:
        return timerfd_settime((int)a[0], (int)a[1], (void *)a[2], (void *)a[3]);
    case SYS_timerfd_gettime:
        return timerfd_gettime((int)a[0], (void *)a[1]);
#ifdef SYS_poll
    case SYS_poll:
        return poll((void *)a[0], (nfds_t)a[1], (int)a[2]);
    case SYS_select:
        return select((int)a[0], (void *)a[1], (void *)a[2], (void *)a[3], (void *)a[4]);
    case SYS_epoll_wait:
        return epoll_wait((int)a[0], (void *)a[1], (int)a[2], (int)a[3]);
    case SYS_alarm:
        return alarm((unsigned)a[0]);
    case SYS_time:
        return time((void *)a[0]);
#endif
    case SYS_io_uring_setup: /* Its work goes on while every thread sleeps. Most programs can do without. */
        return fail_with(ENOSYS);
    case SYS_getrandom:
        fill_random((void *)a[0], (size_t)a[1]);
        return a[1];
    }
    return pass_on(number, a);
}
