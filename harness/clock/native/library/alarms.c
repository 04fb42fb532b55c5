/* Timers that deliver a signal: alarm, setitimer and timer_create. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "library.h"

EXPORT int getitimer(itimer_kind which, struct itimerval *value) {
    if (!stepping() || which != ITIMER_REAL) return REAL(getitimer)(which, value);
    return swap_alarm(own_pid(), NULL, value);
}

EXPORT int setitimer(itimer_kind which, const struct itimerval *value, struct itimerval *old) {
    if (!stepping() || which != ITIMER_REAL) return REAL(setitimer)(which, value, old);
    return swap_alarm(own_pid(), value ? value : &(struct itimerval){0}, old);
}

EXPORT unsigned alarm(unsigned seconds) {
    struct itimerval value = {.it_value = {seconds, 0}}, old = {0};
    setitimer(ITIMER_REAL, &value, &old);
    return (unsigned)old.it_value.tv_sec + (old.it_value.tv_usec > 0);
}

EXPORT useconds_t ualarm(useconds_t first, useconds_t interval) {
    struct itimerval value = {to_timeval(interval * MICROSECOND), to_timeval(first * MICROSECOND)}, old = {0};
    setitimer(ITIMER_REAL, &value, &old);
    return (useconds_t)(from_timeval(&old.it_value) / MICROSECOND);
}

struct callback {
    struct sigevent event;
    struct timer *timer;
    sem_t started;
};

/* The thread of a SIGEV_THREAD timer. Any signal but the timer's own tells it that the timer is deleted. */
static void *run_callbacks(void *argument) {
    struct callback *callback = argument;
    struct sigevent event = callback->event;
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    callback->timer->tid = own_tid();
    sem_post(&callback->started);

    sigemptyset(&signals);
    sigaddset(&signals, CALLBACK_SIGNAL);
    for (siginfo_t info;;) {
        if (sigwaitinfo(&signals, &info) < 0) continue;
        if (info.si_code != SI_TIMER) return NULL;
        event.sigev_notify_function(event.sigev_value);
    }
}

static bool start_callback_thread(struct timer *timer, const struct sigevent *event) {
    struct callback callback = {.event = *event, .timer = timer};
    pthread_t thread;
    sem_init(&callback.started, 0, 0);
    if (pthread_create(&thread, NULL, run_callbacks, &callback) != 0) return false;
    pthread_detach(thread);
    while (sem_wait(&callback.started) < 0) {
    }
    timer->signal = CALLBACK_SIGNAL;
    return true;
}

EXPORT int timer_create(clockid_t clock, struct sigevent *event, timer_t *id) {
    if (!stepping() || !is_game_clock(clock)) return REAL(timer_create)(clock, event, id);
    struct timer *timer = claim_timer(TIMER_POSIX, own_pid());
    if (!timer) return fail_with(EAGAIN);
    timer->clock = clock;
    timer->signal_value = event ? event->sigev_value.sival_ptr : timer;
    if (!event) {
        timer->signal = SIGALRM;
    } else if (event->sigev_notify == SIGEV_THREAD) {
        if (!start_callback_thread(timer, event)) {
            release_timer(timer);
            return fail_with(EAGAIN);
        }
    } else if (event->sigev_notify != SIGEV_NONE) {
        timer->signal = event->sigev_signo;
        if (event->sigev_notify == SIGEV_THREAD_ID) timer->tid = event->sigev_notify_thread_id;
    }
    *id = timer;
    return 0;
}

static bool is_ours(timer_t id) {
    return stepping() && (uintptr_t)id - (uintptr_t)state->timers < sizeof state->timers;
}

static bool exists(const struct timer *timer) { return is_posix_timer_of(own_pid(), timer); }

EXPORT int timer_settime(timer_t id, int flags, const struct itimerspec *value, struct itimerspec *old) {
    struct itimerspec copy;
    if (!is_ours(id)) return REAL(timer_settime)(id, flags, timer_on_real_calendar(flags, value, &copy), old);
    return exists(id) ? set_timer(id, flags & TIMER_ABSTIME, value, old) : fail_with(EINVAL);
}

EXPORT int timer_gettime(timer_t id, struct itimerspec *value) {
    if (!is_ours(id)) return REAL(timer_gettime)(id, value);
    if (!exists(id)) return fail_with(EINVAL);
    *value = read_timer(id);
    return 0;
}

/* Time waits for each expiry to be handled, so none is overrun. */
EXPORT int timer_getoverrun(timer_t id) {
    if (!is_ours(id)) return REAL(timer_getoverrun)(id);
    return exists(id) ? 0 : fail_with(EINVAL);
}

EXPORT int timer_delete(timer_t id) {
    if (!is_ours(id)) return REAL(timer_delete)(id);
    if (!exists(id)) return fail_with(EINVAL);
    struct timer *timer = id;
    if (timer->signal == CALLBACK_SIGNAL)
        kernel_call(SYS_tgkill, timer->pid, timer->tid, CALLBACK_SIGNAL, 0, 0, 0);
    release_timer(timer);
    return 0;
}
