/* Entries of the shared timer table, which the sidecar fires. */
#include "common.h"

struct timer *claim_timer(enum timer_kind kind, int pid) {
    for (int i = 0; i < MAX_TIMERS; i++) {
        struct timer *timer = &state->timers[i];
        if (!claim(&timer->kind, (int)kind)) continue;
        timer->pid = pid;
        timer->tid = timer->signal = 0;
        timer->clock = CLOCK_MONOTONIC;
        timer->pipe_inode = 0;
        timer->held = timer->yields = false;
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
    timer->pid = timer->tid = 0;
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

static struct timer *alarm_of(int pid) {
    for (int i = 0; i < USED(timers); i++)
        if (state->timers[i].kind == TIMER_ALARM && state->timers[i].pid == pid) return &state->timers[i];
    struct timer *timer = claim_timer(TIMER_ALARM, pid);
    if (timer) timer->signal = SIGALRM;
    return timer;
}

int swap_alarm(int pid, const struct itimerval *value, struct itimerval *old) {
    struct timer *timer = alarm_of(pid);
    if (!timer) return fail_with(ENOMEM);
    struct itimerspec wanted, previous = read_timer(timer);
    if (value) {
        TIMEVAL_TO_TIMESPEC(&value->it_value, &wanted.it_value);
        TIMEVAL_TO_TIMESPEC(&value->it_interval, &wanted.it_interval);
        if (set_timer(timer, false, &wanted, NULL) < 0) return -1;
    }
    if (old)
        *old = (struct itimerval){to_timeval(from_timespec(&previous.it_interval)),
                                  to_timeval(from_timespec(&previous.it_value))};
    return 0;
}

/* Waits and POSIX timers end at exec; an alarm lives on. */
void drop_timers_at_exec(int pid) {
    for (int i = 0; i < USED(timers); i++) {
        struct timer *timer = &state->timers[i];
        if (timer->pid == pid && (timer->kind == TIMER_WAIT || timer->kind == TIMER_POSIX))
            release_timer(timer);
    }
}

/* After a fork the table still shows the parent's timers. */
bool is_posix_timer_of(int pid, const struct timer *timer) {
    return timer->kind == TIMER_POSIX && timer->pid == pid;
}
