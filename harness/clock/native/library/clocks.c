/* Clock reads. */
#include <pthread.h>
#include <string.h>
#include <sys/timeb.h>
#include <unistd.h>

#include "library.h"

static PER_THREAD struct spin spin;

/* Ruby's sleep loops on waits with no time left until the clock is past its deadline, so there each such wait
 * makes time creep one step. Counting its reads would not repeat: how many a thread makes depends on which one
 * won the race to watch for signals. */
extern void ruby_init(void) __attribute__((weak, visibility("default")));

void note_expired_wait(void) {
    if (ruby_init && stepping()) creep(SLOW_CREEP);
}

/* .NET times loops of its own, and doubles their work until a microsecond passes between two reads. So one of
 * its threads that keeps reading the monotonic clock gets a lead on it, which game time then makes up. */
enum { READS_BEFORE_LEAD = 24, LEAD_PER_READ = 1001 };
static _Atomic bool is_dotnet;
static PER_THREAD nanos led_to;

/* The names of its threads give it away, however the runtime was packaged. */
EXPORT int pthread_setname_np(pthread_t thread, const char *name) {
    if (strncmp(name, ".NET ", strlen(".NET ")) == 0) is_dotnet = true;
    return REAL(pthread_setname_np)(thread, name);
}

static nanos lead_on(clockid_t clock) { return clock == CLOCK_MONOTONIC ? time_until(led_to) : 0; }

static nanos read_clock(clockid_t clock) {
    nanos time = read_game_clock(clock, &spin);
    if (is_dotnet && clock == CLOCK_MONOTONIC && spin.reads > READS_BEFORE_LEAD)
        led_to = due_after(lead_on(clock) + LEAD_PER_READ);
    return time + lead_on(clock);
}

nanos own_due_at(clockid_t clock, const struct timespec *time) {
    return due_at(clock, time) - lead_on(clock);
}

void end_spin(void) { spin.reads = 0; }

EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
    nanos now = stepping() && is_game_clock(clock) ? read_clock(clock) : fixed_date(clock);
    if (!now) return REAL(clock_gettime)(clock, time);
    *time = to_timespec(now);
    return 0;
}

EXPORT int game_gettimeofday(struct timeval *time, void *zone) {
    if (!stepping() && !fixed_date(CLOCK_REALTIME)) return REAL(gettimeofday)(time, zone);
    if (time) *time = to_timeval(stepping() ? read_clock(CLOCK_REALTIME) : fixed_date(CLOCK_REALTIME));
    if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

EXPORT time_t time(time_t *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}

EXPORT int timespec_get(struct timespec *time, int base) {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

EXPORT int ftime(struct timeb *time) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *time = (struct timeb){.time = now.tv_sec, .millitm = (unsigned short)(now.tv_nsec / MILLISECOND)};
    return 0;
}
