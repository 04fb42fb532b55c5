/* Sleeps, and timed waits for a signal. */
#include <threads.h>
#include <unistd.h>

#include "library.h"

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    bool absolute = flags & TIMER_ABSTIME;
    struct timespec copy;
    if (!stepping() || !is_game_clock(clock) || !is_valid(time))
        return REAL(clock_nanosleep)(clock, flags, absolute ? on_real_calendar(time, &copy) : time, left);
    nanos due = absolute ? own_due_at(clock, time) : due_after(from_timespec(time));
    if (!time_until(due)) return 0;
    if (begin_skip(due)) return end_skip(due, 0);
    int result, saved_errno = errno;
    bool timed_out = TIMES_OUT(due, result, pause());
    errno = saved_errno;
    if (timed_out) return 0;
    if (left && !absolute) *left = to_timespec(time_until(due));
    return EINTR;
}

EXPORT int nanosleep(const struct timespec *time, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_REALTIME, 0, time, left);
    return error ? fail_with(error) : 0;
}

EXPORT int usleep(useconds_t microseconds) {
    struct timespec time = to_timespec(microseconds * MICROSECOND);
    return nanosleep(&time, NULL);
}

EXPORT unsigned sleep(unsigned seconds) {
    struct timespec time = {seconds, 0}, left = {0, 0};
    nanosleep(&time, &left);
    return (unsigned)left.tv_sec;
}

EXPORT int thrd_sleep(const struct timespec *time, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_REALTIME, 0, time, left);
    if (!error) return 0;
    return error == EINTR ? -1 : -2;
}

#ifdef __GLIBC__
#define await_signal(signals, info) REAL(sigtimedwait)(signals, info, NULL)
#else
/* musl's own function would go on waiting after our signal. */
static int await_signal(const sigset_t *signals, siginfo_t *info) {
    long result = kernel_call(SYS_rt_sigtimedwait, (long)signals, (long)info, 0, _NSIG / 8, 0, 0);
    return result < 0 ? fail_with((int)-result) : (int)result;
}
#endif

EXPORT int sigtimedwait(const sigset_t *signals, siginfo_t *info, const struct timespec *time) {
    if (!stepping() || !is_valid(time) || !from_timespec(time))
        return REAL(sigtimedwait)(signals, info, time);
    sigset_t copy;
    signals = allowing_wake(signals, &copy);
    int result;
    if (TIMES_OUT(due_after(from_timespec(time)), result, await_signal(signals, info)))
        return fail_with(EAGAIN);
    return result;
}
