/* server.one_cpu: the server is shown one CPU, and its threads take turns.
 *
 * A thread that another has started or woken sets a timer that is due at once. So it goes on only when all
 * the rest are asleep, and in the fixed order of timers. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "library.h"

enum { YIELDS_PER_HANDOVER = 256 };
static PER_THREAD unsigned yields_in_a_row;

static _Atomic unsigned handovers;
static PER_THREAD unsigned handovers_seen;

static bool has_one_cpu(void) { return stepping() && state->settings.one_cpu; }

void note_handover(void) { handovers_seen = ++handovers; }

void await_cpu(void) {
    yields_in_a_row = 0;
    if (has_one_cpu()) wait_until_all_sleep(false);
}

void await_cpu_without(pthread_mutex_t *mutex) {
    if (!has_one_cpu()) return;
    pthread_mutex_unlock(mutex);
    await_cpu();
    pthread_mutex_lock(mutex);
}

/* Both are found at the start. Doing so takes a lock and memory, and they are called by allocators, and with
 * the other threads suspended. */
static __typeof__(pthread_mutex_lock) *real_lock(void) { return REAL(pthread_mutex_lock); }

static __typeof__(sigsuspend) *real_sigsuspend(void) { return REAL(sigsuspend); }

static __typeof__(pthread_mutex_lock) *lock_without_turns;

__attribute__((constructor)) static void find_early(void) {
    real_sigsuspend();
    __typeof__(pthread_mutex_lock) *lock = real_lock();
    if (!has_one_cpu()) lock_without_turns = lock;
}

/* Having had to wait for it proves nothing, as a thread that was just woken holds its mutex for a moment. */
void keep_cpu_with(pthread_mutex_t *mutex) {
    while (has_one_cpu() && handovers_seen != handovers) {
        pthread_mutex_unlock(mutex);
        await_cpu();
        handovers_seen = handovers;
        real_lock()(mutex);
    }
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (lock_without_turns) return lock_without_turns(mutex);
    int error = pthread_mutex_trylock(mutex);
    if (error != EBUSY) return error;
    handovers_seen = handovers;
    error = real_lock()(mutex);
    if (!error) keep_cpu_with(mutex);
    return error;
}

/* Whether or not it had to wait, since that would be a race of its own. */
ssize_t await_cpu_after_reading(int fd, ssize_t result) {
    struct stat file;
    if (result >= 0 && has_one_cpu() && kernel_call(SYS_fstat, fd, (long)&file, 0, 0, 0, 0) == 0 &&
        !S_ISREG(file.st_mode) && !S_ISCHR(file.st_mode) &&
        !(kernel_call(SYS_fcntl, fd, F_GETFL, 0, 0, 0, 0) & O_NONBLOCK))
        await_cpu();
    return result;
}

/* Runtimes yield a few hundred times before they sleep, and handing over each time would be slow. */
EXPORT int sched_yield(void) {
    if (!has_one_cpu()) return (int)kernel_call(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
    if (++yields_in_a_row % YIELDS_PER_HANDOVER == 0) wait_until_all_sleep(true);
    return 0;
}

EXPORT int pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {
    int error = REAL(pthread_cond_wait)(cond, mutex);
    if (!error) await_cpu_without(mutex);
    return error;
}

/* Every wait for a semaphore begins like this, or it would race a thread that its own post has woken. */
EXPORT int sem_wait(sem_t *semaphore) {
    await_cpu();
    int result = REAL(sem_wait)(semaphore);
    if (result == 0) await_cpu();
    return result;
}

/* A garbage collector holds the other threads in this, and lets them all go at once. */
EXPORT int sigsuspend(const sigset_t *mask) {
    real_sigsuspend()(mask);
    int error = errno;
    await_cpu();
    return fail_with(error);
}

struct task {
    void *(*run)(void *), *argument;
};

static void *run_in_order(void *given) {
    await_cpu();
    struct task task = *(struct task *)given;
    free(given);
    return task.run(task.argument);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    if (!has_one_cpu()) return REAL(pthread_create)(thread, attributes, run, argument);
    struct task *task = malloc(sizeof *task);
    if (!task) return EAGAIN;
    *task = (struct task){run, argument};
    int error = REAL(pthread_create)(thread, attributes, run_in_order, task);
    if (error) free(task);
    return error;
}

/* An allocator asks about the CPUs as it starts, when finding a function by name could call the allocator. */
extern long __sysconf(int name) __attribute__((weak, visibility("default"))); /* only glibc has it */

EXPORT int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *cpus) {
    long filled = kernel_call(SYS_sched_getaffinity, pid, (long)size, (long)cpus, 0, 0, 0);
    if (filled < 0) return fail_with((int)-filled);
    memset((char *)cpus + filled, 0, size - (size_t)filled);
    if (has_one_cpu()) keep_first_cpu((uint8_t *)cpus, size);
    return 0;
}

EXPORT int sched_getcpu(void) { return has_one_cpu() ? 0 : REAL(sched_getcpu)(); }

EXPORT int get_nprocs(void) { return has_one_cpu() ? 1 : REAL(get_nprocs)(); }

EXPORT long sysconf(int name) {
    if (name == _SC_NPROCESSORS_ONLN && has_one_cpu()) return 1;
    return __sysconf ? __sysconf(name) : REAL(sysconf)(name);
}
