/* Chooses the next timer and fires it. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "sidecar.h"

/* A wait that outlives this many wakes was abandoned, by a longjmp or a cancelled thread. */
enum { MAX_WAKES = 3 };

/* Ids are handed out in order but wrap around, so they are counted from a little before our own. */
long creation_order(int id) {
    static long limit, origin, origin_for;
    if (origin_for != copies_made() + 1) {
        origin_for = copies_made() + 1;
        char text[32];
        int fd = open("/proc/sys/kernel/pid_max", O_RDONLY);
        limit = read_text(fd, text, sizeof text) > 0 ? atol(text) : 1L << 22;
        close(fd);
        origin = getpid() - limit / 4;
    }
    return (id - origin + limit) % limit;
}

static bool is_wait(const struct timer *timer) {
    return timer->kind == TIMER_WAIT || timer->kind == TIMER_TRACED_WAIT;
}

/* Threads race to start their waits, so ties go by which process and thread is older. */
static bool comes_before(const struct timer *a, const struct timer *b) {
    if (a->due != b->due) return a->due < b->due;
    if (a->yields || b->yields) return a->yields == b->yields ? a->ticket < b->ticket : b->yields;
    if (a->pid != b->pid) return creation_order(a->pid) < creation_order(b->pid);
    if (is_wait(a) != is_wait(b)) return is_wait(b);
    if (is_wait(a) && a->tid != b->tid) return creation_order(a->tid) < creation_order(b->tid);
    return a->ticket < b->ticket;
}

struct timer *earliest_timer(void) {
    struct timer *earliest = NULL;
    for (int i = 0; i < USED(timers); i++) {
        struct timer *timer = &state->timers[i];
        if (timer->armed && (!earliest || comes_before(timer, earliest))) earliest = timer;
    }
    return earliest;
}

bool has_timed_wait(int tid) {
    for (int i = 0; i < USED(timers); i++)
        if (state->timers[i].kind == TIMER_WAIT && state->timers[i].tid == tid) return true;
    return false;
}

bool is_held_by_tracer(int tid) {
    for (int i = 0; i < USED(timers); i++)
        if (state->timers[i].armed && state->timers[i].held && state->timers[i].tid == tid) return true;
    return false;
}

/* A timerfd may live on in a child, and the tracer releases its own. */
void release_timers_of(int pid) {
    for (int i = 0; i < USED(timers); i++) {
        struct timer *timer = &state->timers[i];
        if (timer->pid == pid && timer->kind != TIMER_FREE && timer->kind != TIMER_PIPE &&
            timer->kind != TIMER_TRACED_WAIT)
            release_timer(timer);
    }
}

static void wake_thread(struct timer *timer) {
    if (++timer->wakes_sent > MAX_WAKES)
        release_timer(timer);
    else if (syscall(SYS_tgkill, timer->pid, timer->tid, WAKE_SIGNAL) < 0 && errno == EPERM)
        state->signal_refused = true;
}

static void send_signal(const struct timer *timer) {
    siginfo_t info = {.si_signo = timer->signal, .si_code = SI_TIMER};
    if (timer->kind == TIMER_POSIX) info.si_value.sival_ptr = timer->signal_value;
    long result = timer->tid ? syscall(SYS_rt_tgsigqueueinfo, timer->pid, timer->tid, timer->signal, &info)
                             : syscall(SYS_rt_sigqueueinfo, timer->pid, timer->signal, &info);
    if (result < 0 && errno == EPERM) state->signal_refused = true;
}

/* False once the server has closed the timerfd. */
static bool add_expiries(const struct timer *timer, uint64_t expiries) {
    char path[PIPE_PATH_SIZE];
    name_pipe(timer, path);
    int writer = open(path, O_WRONLY | O_NONBLOCK);
    if (writer < 0) return false;
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    uint64_t unread;
    if (read(reader, &unread, sizeof unread) == sizeof unread) expiries += unread;
    bool written = write(writer, &expiries, sizeof expiries) == sizeof expiries;
    close(reader);
    close(writer);
    return written;
}

void fire_timer(struct timer *timer) {
    /* The server can write over the table, and no stranger must get a signal for that. */
    if (timer->kind != TIMER_PIPE &&
        !is_watched(timer->kind == TIMER_TRACED_WAIT ? timer->tracer : timer->pid)) {
        release_timer(timer);
        return;
    }
    expect_thread_to_run(timer->pid, timer->tid);
    if (timer->kind == TIMER_TRACED_WAIT) {
        if (sigqueue(timer->tracer, WAKE_SIGNAL, (union sigval){.sival_int = timer->tid}) < 0 &&
            errno == EPERM)
            state->signal_refused = true;
        return;
    }
    if (timer->kind == TIMER_WAIT) {
        wake_thread(timer);
        return;
    }
    /* Rescheduled first, because the server may set it again as soon as it is told. */
    nanos expiries = timer->interval > 0 ? 1 + (state->settings.now - timer->due) / timer->interval : 1;
    timer->due += expiries * timer->interval;
    timer->armed = timer->interval > 0;
    if (timer->kind == TIMER_PIPE) {
        if (!add_expiries(timer, (uint64_t)expiries)) timer->armed = false;
    } else if (timer->signal) {
        send_signal(timer);
    }
}
