/* The timerfd functions: see common/pipes.c. */
#include <sys/timerfd.h>

#include "library.h"

static struct timer *timer_of(int fd) { return stepping() ? timer_behind(file_behind(fd)) : NULL; }

EXPORT int timerfd_create(int clock, int flags) {
    if (!stepping() || !is_game_clock(clock)) return REAL(timerfd_create)(clock, flags);
    return create_timerfd(own_pid(), clock, flags);
}

EXPORT int timerfd_settime(int fd, int flags, const struct itimerspec *value, struct itimerspec *old) {
    struct timer *timer = timer_of(fd);
    if (timer) return set_timerfd(timer, flags, value, old);
    struct itimerspec copy;
    return REAL(timerfd_settime)(fd, flags, timer_on_real_calendar(flags, value, &copy), old);
}

EXPORT int timerfd_gettime(int fd, struct itimerspec *value) {
    struct timer *timer = timer_of(fd);
    if (!timer) return REAL(timerfd_gettime)(fd, value);
    *value = read_timer(timer);
    return 0;
}
