/* Timed waits on locks, condition variables, semaphores and threads. */
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "library.h"

static const struct timespec long_ago = {0, 0};
/* A condition variable times out on this without asking the kernel. Some kinds of mutex would reject it. */
static const struct timespec before_time = {-1, 0};

/* Evaluates `call`, which gives an error number, with `deadline` changed from game time to a real one. */
#define WITH_GAME_DEADLINE(clock, deadline, call) WITH_DEADLINES(clock, deadline, long_ago, call)
#define WITH_DEADLINES(clock, deadline, expired, call)                     \
    ({                                                                     \
        int error_;                                                        \
        struct timespec copy_;                                             \
        if (!stepping() || !is_valid(deadline) || !is_game_clock(clock)) { \
            deadline = on_real_calendar(deadline, &copy_);                 \
            error_ = (call);                                               \
        } else if (!time_until(own_due_at(clock, deadline))) {             \
            note_expired_wait();                                           \
            deadline = &expired;                                           \
            error_ = (call);                                               \
        } else {                                                           \
            struct wait wait_ = begin_wait(own_due_at(clock, deadline));   \
            deadline = real_deadline(&wait_);                              \
            do error_ = (call);                                            \
            while (wait_resumes(&wait_, error_ == EINTR));                 \
            if (end_wait(&wait_, error_ == EINTR)) error_ = ETIMEDOUT;     \
        }                                                                  \
        error_;                                                            \
    })

/* A condition variable keeps its clock private, but our two clocks are at least a year apart. The line between
 * them is a year before the start date, or midway once the monotonic clock comes near that. */
static clockid_t clock_meant_by(const struct timespec *deadline) {
    const time_t year = 365 * 86400;
    if (!stepping()) return CLOCK_MONOTONIC;
    time_t start = state->settings.start_date / SECOND, midway = start / 2 + state->settings.now / SECOND;
    return deadline->tv_sec > start - year && deadline->tv_sec > midway ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
                                  const struct timespec *deadline) {
    clockid_t clock = clock_meant_by(deadline);
    return after_cond_wait(mutex, WITH_DEADLINES(clock, deadline, before_time,
                                                 REAL(pthread_cond_timedwait)(cond, mutex, deadline)));
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(CLOCK_REALTIME, deadline, REAL(pthread_mutex_timedlock)(mutex, deadline));
}

EXPORT int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(CLOCK_REALTIME, deadline, REAL(pthread_rwlock_timedrdlock)(lock, deadline));
}

EXPORT int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(CLOCK_REALTIME, deadline, REAL(pthread_rwlock_timedwrlock)(lock, deadline));
}

EXPORT int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(CLOCK_REALTIME, deadline, REAL(pthread_timedjoin_np)(thread, result, deadline));
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    before_sem_wait(semaphore);
    int error =
        WITH_GAME_DEADLINE(CLOCK_REALTIME, deadline, REAL(sem_timedwait)(semaphore, deadline) ? errno : 0);
    return after_sem_wait(error);
}

static int thread_status(int error) {
    if (!error) return thrd_success;
    return error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

/* C11's types are POSIX's under other names. */
EXPORT int cnd_timedwait(cnd_t *cond, mtx_t *mutex, const struct timespec *deadline) {
    return thread_status(pthread_cond_timedwait((pthread_cond_t *)cond, (pthread_mutex_t *)mutex, deadline));
}

EXPORT int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline) {
    return thread_status(pthread_mutex_timedlock((pthread_mutex_t *)mutex, deadline));
}

#ifdef __GLIBC__
EXPORT int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex, clockid_t clock,
                                  const struct timespec *deadline) {
    return after_cond_wait(mutex, WITH_DEADLINES(clock, deadline, before_time,
                                                 REAL(pthread_cond_clockwait)(cond, mutex, clock, deadline)));
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(clock, deadline, REAL(pthread_mutex_clocklock)(mutex, clock, deadline));
}

EXPORT int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock,
                                      const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(clock, deadline, REAL(pthread_rwlock_clockrdlock)(lock, clock, deadline));
}

EXPORT int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock,
                                      const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(clock, deadline, REAL(pthread_rwlock_clockwrlock)(lock, clock, deadline));
}

EXPORT int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                const struct timespec *deadline) {
    return WITH_GAME_DEADLINE(clock, deadline, REAL(pthread_clockjoin_np)(thread, result, clock, deadline));
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
    before_sem_wait(semaphore);
    int error =
        WITH_GAME_DEADLINE(clock, deadline, REAL(sem_clockwait)(semaphore, clock, deadline) ? errno : 0);
    return after_sem_wait(error);
}
#endif
