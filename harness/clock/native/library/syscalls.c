/* syscall(), through which Rust, C++ and others reach futexes, clocks and randomness. */
#include <linux/futex.h>
#include <stdarg.h>
#include <unistd.h>

#include "library.h"

static long with_errno(long result) {
    return result < 0 && result > -4096 ? fail_with((int)-result) : result;
}

static long pass_on(long number, const long *arguments) {
    const long *a = arguments;
    return with_errno(kernel_call(number, a[0], a[1], a[2], a[3], a[4], a[5]));
}

static long futex(long *arguments) {
    int operation = (int)arguments[1], command = operation & FUTEX_CMD_MASK;
    const struct timespec *time = (const struct timespec *)arguments[3];
    if ((command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || !is_valid(time))
        return pass_on(SYS_futex, arguments);

    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    nanos due = command == FUTEX_WAIT ? due_after(from_timespec(time)) : due_at(clock, time);
    /* Only a wait that has a time-out is interrupted by a signal, rather than restarted. */
    struct timespec real_time = {time_until(due) ? 1LL << 32 : 0, 0};
    arguments[3] = (long)&real_time;
    if (!real_time.tv_sec) return pass_on(SYS_futex, arguments);
    long result;
    return TIMES_OUT(due, result, pass_on(SYS_futex, arguments)) ? fail_with(ETIMEDOUT) : result;
}

EXPORT long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (!stepping()) return pass_on(number, a);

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
    case SYS_getrandom:
        fill_random((void *)a[0], (size_t)a[1]);
        return a[1];
    }
    return pass_on(number, a);
}
