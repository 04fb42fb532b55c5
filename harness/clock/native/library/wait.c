/* Timed waits: the thread registers a timer and blocks for real, until the sidecar signals it. */
#include <pthread.h>

#include "coverage.h"
#include "library.h"

#define FAR_FUTURE_SECONDS (1LL << 33)

static PER_THREAD volatile sig_atomic_t woken;
static PER_THREAD volatile nanos current_due;
static PER_THREAD struct timespec deadline;

/* Lock and condition waits retry after a signal, and read their deadline again: moving it ends them. */
static void on_wake(int signal, siginfo_t *info, void *frame) {
    (void)signal;
    if (info->si_code == SI_USER) save_coverage(); /* The sidecar never uses kill(). */
    write_stack_if_asked(info, frame);
    woken = true;
    note_handover();
    if (state && state->settings.now >= current_due) deadline.tv_sec = 0;
    freeze_if_ordered(frame);
}

void install_wake_handler(void) {
    struct sigaction action = {.sa_sigaction = on_wake, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(WAKE_SIGNAL, &action, NULL);
}

/* Done for every wait, because daemons reset all handlers and worker threads block all signals. */
void accept_wake_signal(void) {
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, WAKE_SIGNAL);
    install_wake_handler();
    pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
}

static struct wait arm_wait(nanos due, bool yielding) {
    struct wait wait = {due, current_due, woken, due == NEVER ? NULL : claim_timer(TIMER_WAIT, own_pid())};
    if (due != NEVER) {
        current_due = due;
        deadline.tv_sec = FAR_FUTURE_SECONDS;
    }
    if (wait.timer || will_be_frozen()) accept_wake_signal();
    if (wait.timer) {
        wait.timer->tid = own_tid();
        wait.timer->yields = yielding;
        arm_timer(wait.timer, due, 0);
    }
    woken = false;
    ring_bell();
    return wait;
}

struct wait begin_wait(nanos due) {
    end_spin();
    forget_pid_read();
    return arm_wait(due, false);
}

/* Other signals wait too. A collector's would suspend the thread, which would then miss its turn. */
void wait_until_all_sleep(bool yielding) {
    sigset_t others, before;
    sigfillset(&others);
    sigdelset(&others, SIGSEGV); /* The unwinder may fault. */
    pthread_sigmask(SIG_BLOCK, allowing_wake(&others, &others), &before);
    struct wait wait = arm_wait(state->settings.now, yielding);
    while (wait.timer && !woken) kernel_call(SYS_ppoll, 0, 0, 0, 0, 0, 0);
    end_wait(&wait, true);
    pthread_sigmask(SIG_SETMASK, allowing_wake(&before, &before), NULL);
}

const struct timespec *real_deadline(const struct wait *wait) {
    return wait->due == NEVER ? NULL : &deadline;
}

static bool is_due(const struct wait *wait) { return state->settings.now >= wait->due; }

/* A wake that was meant for an earlier wait must not show as an interruption. */
bool wait_resumes(const struct wait *wait, bool interrupted) {
    if (!interrupted || !woken || is_due(wait)) return false;
    woken = false;
    return true;
}

bool end_wait(struct wait *wait, bool interrupted) {
    /* A signal handler may have forked: the timer is then the parent's. */
    if (wait->timer && wait->timer->tid == own_tid()) release_timer(wait->timer);
    current_due = wait->outer_due;
    deadline.tv_sec = state->settings.now >= current_due ? 0 : FAR_FUTURE_SECONDS;
    bool timed_out = interrupted && woken && is_due(wait);
    /* Our wake must not pass for that of a wait which the server's own signal has cut short. */
    woken = wait->outer_woken || (current_due && state->settings.now >= current_due);
    return timed_out;
}

const sigset_t *allowing_wake(const sigset_t *mask, sigset_t *copy) {
    if (!mask) return NULL;
    *copy = *mask;
    sigdelset(copy, WAKE_SIGNAL);
    return copy;
}
