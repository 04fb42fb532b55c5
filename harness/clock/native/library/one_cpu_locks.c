/* server.one_cpu for mutexes, condition variables and semaphores. locks.c has their timed waits. */
#include <semaphore.h>

#include "library.h"

/* A waiter that was lost in a fork, or is held in a handler, never comes for its post. */
#define PATIENCE_WITH_WAITER (SECOND / 2)

static __typeof__(pthread_mutex_lock) *real_lock;
static bool takes_turns;

/* Allocators lock, and finding a function by name may allocate. */
__attribute__((constructor)) static void find_lock(void) {
    takes_turns = has_one_cpu();
    real_lock = REAL(pthread_mutex_lock);
}

static int lock_before_start(pthread_mutex_t *mutex) {
    int error = pthread_mutex_trylock(mutex);
    return error == EBUSY ? REAL(pthread_mutex_lock)(mutex) : error;
}

static int await_cpu_without(pthread_mutex_t *mutex) {
    pthread_mutex_unlock(mutex);
    await_cpu();
    missed_a_handover();
    return real_lock(mutex);
}

/* Having had to wait for it proves nothing, as a thread that was just woken holds its mutex for a moment. */
static int keep_cpu_with(pthread_mutex_t *mutex) {
    int error = 0;
    while (!error && missed_a_handover() && has_one_cpu()) error = await_cpu_without(mutex);
    return error;
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (!real_lock) return lock_before_start(mutex);
    if (!takes_turns) return real_lock(mutex);
    missed_a_handover();
    int error = real_lock(mutex);
    return error ? error : keep_cpu_with(mutex);
}

int after_cond_wait(pthread_mutex_t *mutex, int error) {
    if (!real_lock || !has_one_cpu() || (error && error != ETIMEDOUT)) return error;
    int lock_error = error ? 0 : await_cpu_without(mutex);
    if (!lock_error) lock_error = keep_cpu_with(mutex);
    return lock_error ? lock_error : error;
}

EXPORT int pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
    return after_cond_wait(mutex, REAL(pthread_cond_wait)(cond, mutex));
}

/* The semaphores whose waiters a collector has suspended. */
enum { MOST_SUSPENDED = 256 };
static sem_t *_Atomic neglected[MOST_SUSPENDED];
static PER_THREAD sem_t *awaited;

int begin_suspension(void) {
    for (int place = 0; awaited && place < MOST_SUSPENDED; place++)
        if (atomic_compare_exchange_strong(&neglected[place], &(sem_t *){NULL}, awaited)) return place;
    return -1;
}

void end_suspension(int place) {
    if (place >= 0) neglected[place] = NULL;
}

static bool has_post_for_waiter(sem_t *semaphore) {
    int posts, waiters = ((_Atomic int *)semaphore)[1]; /* in glibc and musl alike */
    for (int place = 0; waiters > 0 && place < MOST_SUSPENDED; place++) waiters -= neglected[place] == semaphore;
    return waiters > 0 && sem_getvalue(semaphore, &posts) == 0 && posts > 0;
}

static nanos real_time(void) {
    struct timespec now = read_real(CLOCK_MONOTONIC);
    return from_timespec(&now);
}

/* Or a thread would race one that its own post has woken. It must not sleep here: a signal that came meanwhile
 * would not cut its wait short. */
static void let_waiters_go_first(sem_t *semaphore) {
    if (!has_one_cpu() || !has_post_for_waiter(semaphore)) return;
    for (nanos limit = real_time() + PATIENCE_WITH_WAITER; has_post_for_waiter(semaphore) && real_time() < limit;)
        kernel_call(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
}

void before_sem_wait(sem_t *semaphore) {
    let_waiters_go_first(semaphore);
    awaited = semaphore;
}

int after_sem_wait(int error) {
    awaited = NULL;
    if (error) return fail_with(error);
    await_cpu();
    return 0;
}

EXPORT int sem_wait(sem_t *semaphore) {
    before_sem_wait(semaphore);
    return after_sem_wait(REAL(sem_wait)(semaphore) ? errno : 0);
}

EXPORT int sem_trywait(sem_t *semaphore) {
    let_waiters_go_first(semaphore);
    return REAL(sem_trywait)(semaphore);
}
