/* Entries of the shared timer table, which the sidecar fires. */
#include "library.h"

struct timer *claim_timer(enum timer_kind kind) {
    for (int i = 0; i < MAX_TIMERS; i++) {
        struct timer *timer = &state->timers[i];
        if (!claim(&timer->kind, (int)kind)) continue;
        timer->pid = own_pid();
        timer->tid = timer->signal = 0;
        timer->clock = CLOCK_MONOTONIC;
        timer->pipe_inode = 0;
        mark_used(&state->timers_used, i);
        return timer;
    }
    state->table_overflowed = true;
    return NULL;
}

void arm_timer(struct timer *timer, nanos due, nanos interval) {
    state->solo.granted = false;
    timer->due = due;
    timer->interval = interval;
    timer->wakes_sent = 0;
    timer->ticket = ++state->next_ticket;
    timer->armed = true;
}

void release_timer(struct timer *timer) {
    timer->armed = false;
    timer->pid = 0;
    timer->kind = TIMER_FREE;
}

struct itimerspec read_timer(const struct timer *timer) {
    if (!timer->armed) return (struct itimerspec){0};
    nanos left = time_until(timer->due);
    /* Zero would mean "disarmed". */
    return (struct itimerspec){to_timespec(timer->interval), to_timespec(left ? left : MICROSECOND)};
}

int set_timer(struct timer *timer, bool absolute, const struct itimerspec *value, struct itimerspec *old) {
    if (!value || !is_valid(&value->it_value) || !is_valid(&value->it_interval)) return fail_with(EINVAL);
    nanos first = from_timespec(&value->it_value), interval = from_timespec(&value->it_interval);
    nanos due = absolute ? due_at(timer->clock, &value->it_value) : due_after(first);
    if (old) *old = read_timer(timer);
    timer->armed = false;
    if (first) arm_timer(timer, due, interval);
    return 0;
}
