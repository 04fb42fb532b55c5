/* server.one_cpu: the server is shown one CPU, and its threads take turns.
 *
 * A thread that another has started or woken sets a timer that is due at once. So it goes on only when all
 * the rest are asleep, and in the fixed order of timers. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "library.h"

enum { YIELDS_PER_HANDOVER = 256, MOST_TURNS_IN_A_ROW = 256 };
static PER_THREAD unsigned yields_in_a_row;

static _Atomic unsigned handovers;
static PER_THREAD unsigned handovers_seen;

bool has_one_cpu(void) { return stepping() && state->settings.one_cpu; }

void note_handover(void) { handovers_seen = ++handovers; }

bool missed_a_handover(void) {
    unsigned seen = handovers_seen;
    return (handovers_seen = handovers) != seen;
}

/* The oldest thread wins each tie, so one that never sleeps must stand back now and then. */
void await_cpu(void) {
    static PER_THREAD unsigned turns_in_a_row;
    static void *_Atomic last_to_run;
    yields_in_a_row = 0;
    if (!has_one_cpu()) return;
    turns_in_a_row = last_to_run == &turns_in_a_row ? turns_in_a_row + 1 : 1;
    wait_until_all_sleep(turns_in_a_row % MOST_TURNS_IN_A_ROW == 0);
    last_to_run = &turns_in_a_row;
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

static __typeof__(sigsuspend) *real_sigsuspend(void) { return REAL(sigsuspend); }

/* Finding it takes a lock, which a suspended thread may hold. */
__attribute__((constructor)) static void find_sigsuspend(void) { real_sigsuspend(); }

/* A garbage collector holds the other threads in this, and lets them all go at once. */
EXPORT int sigsuspend(const sigset_t *mask) {
    int place = begin_suspension();
    real_sigsuspend()(mask);
    int error = errno;
    await_cpu();
    end_suspension(place);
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
