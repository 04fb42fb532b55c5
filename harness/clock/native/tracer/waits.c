/* Timed waits. The call loses its time-out, and the thread is interrupted when the timer is due. */
#include <linux/futex.h>
#include <stdio.h>
#include <sys/select.h>

#include "tracer.h"

/* The kernel's own results for a call that a signal cut short. The third is made again unless a handler runs.
 */
enum { RESTART_FIRST = 512, RESTART_UNLESS_HANDLED = 514, RESTART_LAST = 516 };
/* Go's scheduler sleeps this briefly to let another thread go first, and that must cost no game time. */
#define LONGEST_YIELD (10 * MICROSECOND)

static void arm_for(struct tracee *tracee, nanos due, bool held, bool yielding) {
    struct timer *timer = tracee->timer = claim_timer(TIMER_TRACED_WAIT, tracee->process->pid);
    if (!timer) return;
    timer->tid = tracee->tid;
    timer->tracer = own_pid();
    timer->held = held;
    timer->yields = yielding;
    arm_timer(timer, due, 0);
}

void drop_timer(struct tracee *tracee) {
    if (tracee->timer) release_timer(tracee->timer);
    tracee->timer = NULL;
}

void hold_for_cpu(struct tracee *tracee, bool yielding) {
    if (state->settings.one_cpu && !tracee->process->has_library)
        arm_for(tracee, state->settings.now, true, yielding);
}

void begin_wait(struct tracee *tracee, nanos due) {
    if (!tracee->restarts) tracee->due = due;
    tracee->restarts = false;
    tracee->spin.reads = 0;
    arm_for(tracee, tracee->due, false, false);
}

/* A traced thread is interrupted even by a signal that it ignores. Its wait must then go on to the same end.
 */
long end_wait(struct tracee *tracee, long result, long on_timeout) {
    if (!tracee->timer) return result;
    drop_timer(tracee);
    bool would_restart = -result >= RESTART_FIRST && -result <= RESTART_LAST;
    if ((would_restart || result == -EINTR) && state->settings.now >= tracee->due) return on_timeout;
    tracee->restarts = would_restart;
    return would_restart ? -RESTART_UNLESS_HANDLED : result;
}

static bool is_sleep(long number) { return number == SYS_nanosleep || number == SYS_clock_nanosleep; }

static bool is_select(long number) { return number == SYS_select || number == SYS_pselect6; }

static int futex_command(const struct tracee *tracee) { return (int)tracee->arguments[1] & FUTEX_CMD_MASK; }

/* The sidecar refuses the rest. */
static bool can_step(const struct tracee *tracee) {
    long number = tracee->number;
    if (number == SYS_futex)
        return futex_command(tracee) == FUTEX_WAIT || futex_command(tracee) == FUTEX_WAIT_BITSET;
    if (number == SYS_clock_nanosleep) return is_game_clock((clockid_t)tracee->arguments[0]);
    return number == SYS_nanosleep || is_select(number) || number == SYS_poll || number == SYS_ppoll ||
           number == SYS_epoll_wait || number == SYS_epoll_pwait || number == SYS_epoll_pwait2 ||
           number == SYS_rt_sigtimedwait;
}

static bool read_due(const struct tracee *tracee, const struct timed_call *call, nanos *due) {
    const long *a = tracee->arguments;
    struct timespec time = to_timespec((int)a[call->argument] * MILLISECOND);
    if (call->form != TIME_IN_MILLISECONDS && !peek(tracee, a[call->argument], &time, sizeof time))
        return false;
    if (call->form == TIME_AS_TIMEVAL && time.tv_sec >= 0 && time.tv_nsec >= 0)
        time = to_timespec(from_timeval(&(struct timeval){time.tv_sec, time.tv_nsec}));
    if (!is_valid(&time)) return false;
    if (call->number == SYS_clock_nanosleep && a[1] & TIMER_ABSTIME)
        *due = due_at((clockid_t)a[0], &time);
    else if (call->number == SYS_futex && futex_command(tracee) == FUTEX_WAIT_BITSET)
        *due = due_at(a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, &time);
    else
        *due = due_after(from_timespec(&time));
    return true;
}

static void write_time_left(const struct tracee *tracee, long result) {
    const long *a = tracee->arguments;
    long number = tracee->number, address = 0;
    struct timespec left = to_timespec(time_until(tracee->due));
    if (number == SYS_select) left.tv_nsec /= MICROSECOND;
    if (is_select(number) || number == SYS_ppoll) address = a[timed_call(number)->argument];
    if (number == SYS_nanosleep && result) address = a[1];
    if (number == SYS_clock_nanosleep && result && !(a[1] & TIMER_ABSTIME)) address = a[3];
    if (address) poke(tracee, address, &left, sizeof left);
}

/* The kernel stops at the size of the table of descriptors. Programs count on that when they pass their limit
 * on open files, which can be far beyond the end of their sets. */
static int descriptors_in_sets(const struct tracee *tracee) {
    int count = (int)tracee->arguments[0], table_size = FD_SETSIZE;
    if (count <= FD_SETSIZE) return count;
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", tracee->tid);
    FILE *status = fopen(line, "r");
    while (status && fgets(line, sizeof line, status)) sscanf(line, "FDSize: %d", &table_size);
    if (status) fclose(status);
    return count < table_size ? count : table_size;
}

/* An interrupted select leaves them as they were given. */
static void empty_sets(const struct tracee *tracee) {
    int count = descriptors_in_sets(tracee);
    for (int set = 1; set <= 3; set++) {
        long address = tracee->arguments[set];
        for (int fd = 0; address && fd < count; fd += 64)
            poke(tracee, address + fd / 8, &(long){0}, sizeof(long));
    }
}

static long after_waking(struct tracee *tracee, long result) {
    if (tracee->number == SYS_futex ? result == 0 : result > 0) hold_for_cpu(tracee, false);
    return result;
}

static long after_suspension(struct tracee *tracee, long result) {
    hold_for_cpu(tracee, false);
    return result;
}

static long after_yielding(struct tracee *tracee, long result) {
    hold_for_cpu(tracee, true);
    return result;
}

static long after_timed_wait(struct tracee *tracee, long result) {
    long number = tracee->number;
    result = end_wait(tracee, result,
                      number == SYS_futex             ? -ETIMEDOUT
                      : number == SYS_rt_sigtimedwait ? -EAGAIN
                                                      : 0);
    write_time_left(tracee, result);
    if (is_select(number) && result == 0) empty_sets(tracee);
    return after_waking(tracee, result);
}

/* The kernel would put these to sleep for a moment of real time. A poll with no time left only looks. */
static void answer_expired(struct tracee *tracee) {
    uint32_t value = 0;
    if (is_sleep(tracee->number)) answer(tracee, 0);
    if (tracee->number == SYS_futex && peek(tracee, tracee->arguments[0], &value, sizeof value))
        answer(tracee, value == (uint32_t)tracee->arguments[2] ? -ETIMEDOUT : -EAGAIN);
}

bool begin_waiting_call(struct tracee *tracee) {
    long number = tracee->number;
    const struct timed_call *call = timed_call(number);
    nanos due;
    if (number == SYS_sched_yield) tracee->ending = after_yielding;
    if (number == SYS_rt_sigsuspend) tracee->ending = after_suspension;
    if (!call || !can_step(tracee)) return call || number == SYS_sched_yield || number == SYS_rt_sigsuspend;
    if (!has_timeout(call, tracee->arguments) || !read_due(tracee, call, &due)) {
        if (state->settings.one_cpu) tracee->ending = after_waking;
    } else if (tracee->process->is_go && number == SYS_nanosleep && time_until(due) <= LONGEST_YIELD) {
        change_call(tracee, SYS_sched_yield, 0, 0);
        tracee->ending = after_yielding;
    } else if (!time_until(due)) {
        answer_expired(tracee);
    } else {
        change_call(tracee, is_sleep(number) ? SYS_pause : number, call->argument,
                    call->form == TIME_IN_MILLISECONDS ? -1 : 0);
        begin_wait(tracee, due);
        tracee->ending = after_timed_wait;
    }
    return true;
}
