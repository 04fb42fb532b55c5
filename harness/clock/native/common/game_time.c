/* The arithmetic between a server's clocks and game time. */
#include "common.h"

#define FURTHEST (4000000000LL * SECOND) /* leaves room to add two times */

/* A thread that spins until the clock moves would spin for ever. After very many reads at one instant its
 * process sees time creep, gently at first. That depends on the count alone, and game time stays put. */
enum { READS_BEFORE_CREEP = 50000, READS_BEFORE_FAST_CREEP = 140000, FAST_CREEP = 1000 };
static _Atomic nanos crept_to;

/* Mono reads the clock that often just to compile a large program. A timer that it then set between two
 * milliseconds would make it spin before every round, in a race with its pool. So it sees whole ones. */
extern void mono_jit_init(void) __attribute__((weak, visibility("default")));

static nanos now_or(nanos later) {
    nanos now = state->settings.now;
    return later > now ? later : now;
}

static nanos seen_now(void) {
    nanos crept = crept_to;
    return now_or(mono_jit_init ? crept - crept % MILLISECOND : crept);
}

void creep(nanos step) {
    nanos crept = crept_to;
    atomic_compare_exchange_strong(&crept_to, &crept, now_or(crept) + step);
}

static nanos read_game_time(struct spin *spin) {
    if (spin->instant != state->settings.now) *spin = (struct spin){state->settings.now, 0};
    if (++spin->reads > READS_BEFORE_CREEP)
        creep(spin->reads > READS_BEFORE_FAST_CREEP ? FAST_CREEP : SLOW_CREEP);
    return seen_now();
}

bool is_calendar(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_REALTIME_ALARM ||
           clock == CLOCK_TAI;
}

bool is_game_clock(clockid_t clock) {
    return is_calendar(clock) || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
           clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME || clock == CLOCK_BOOTTIME_ALARM;
}

/* Java seeds its generators from the monotonic clock, so that must differ by seed too. It starts on a whole
 * second, and for hours stays below the next power of two, so that doubles round alike for every seed. */
static nanos start_of(clockid_t clock) {
    nanos date = state->settings.start_date;
    return is_calendar(clock) ? date : (65536 + date / SECOND % 32768) * SECOND;
}

nanos read_game_clock(clockid_t clock, struct spin *spin) { return start_of(clock) + read_game_time(spin); }

bool is_valid(const struct timespec *time) {
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

nanos from_timespec(const struct timespec *time) {
    return time->tv_sec >= FURTHEST / SECOND ? FURTHEST : time->tv_sec * SECOND + time->tv_nsec;
}

nanos from_timeval(const struct timeval *time) {
    if (time->tv_sec >= FURTHEST / SECOND || time->tv_usec >= FURTHEST / SECOND * 1000) return FURTHEST;
    return time->tv_sec * SECOND + time->tv_usec * MICROSECOND;
}

struct timeval to_timeval(nanos time) {
    return (struct timeval){time / SECOND, time % SECOND / MICROSECOND};
}

nanos due_after(nanos duration) {
    nanos now = state->settings.now, seen = seen_now();
    /* A round duration is a period: a little creep from a busy turn must not delay the next one. */
    bool keeps_the_beat = duration % MILLISECOND == 0 && seen - now < MILLISECOND;
    return (keeps_the_beat ? now : seen) + duration;
}

/* Subtracted before it is limited, because a date may itself lie beyond FURTHEST. */
nanos time_since(nanos start, const struct timespec *time) {
    return from_timespec(&(struct timespec){time->tv_sec - start / SECOND, time->tv_nsec}) - start % SECOND;
}

nanos due_at(clockid_t clock, const struct timespec *time) { return time_since(start_of(clock), time); }

nanos time_until(nanos due) {
    nanos seen = seen_now();
    return due > seen ? due - seen : 0;
}
