/* A one-off command is not stepped, but its calendar stands still at the game's date. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

/* The variable holds the date, and the real time from which it runs on: a command may wait for it to move. */
nanos fixed_date(clockid_t clock) {
    char *text = is_calendar(clock) && environ && !stepping() ? getenv(DATE_VARIABLE) : NULL;
    if (!text) return 0;
    const char *space = strchr(text, ' ');
    struct timespec now = read_real(CLOCK_REALTIME);
    nanos running = space ? from_timespec(&now) - atoll(space) : 0;
    if (own_snapshot()) running -= own_snapshot()->time_frozen;
    return atoll(text) + (running > 0 ? running : 0);
}

/* Condition variables and timers keep their clocks private, so a deadline is taken to be of the nearer one. */
const struct timespec *on_real_calendar(const struct timespec *deadline, struct timespec *copy) {
    nanos date = fixed_date(CLOCK_REALTIME);
    if (!date || !is_valid(deadline)) return deadline;
    if (labs(deadline->tv_sec - date / SECOND) > labs(deadline->tv_sec - read_real(CLOCK_MONOTONIC).tv_sec))
        return deadline;
    struct timespec now = read_real(CLOCK_REALTIME);
    nanos left = time_since(date, deadline);
    *copy = to_timespec(from_timespec(&now) + (left > 0 ? left : 0));
    return copy;
}

const struct itimerspec *timer_on_real_calendar(int flags, const struct itimerspec *value,
                                                struct itimerspec *copy) {
    if (!(flags & TIMER_ABSTIME) || !value || !from_timespec(&value->it_value)) return value;
    copy->it_interval = value->it_interval;
    copy->it_value = *on_real_calendar(&value->it_value, &(struct timespec){0});
    return copy;
}
