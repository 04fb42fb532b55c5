/* Calls that only read something: the clocks, randomness and the CPUs. */
#include <sched.h>

#include "tracer.h"

static long give(const struct tracee *tracee, long address, const void *value, size_t size) {
    return !address || poke(tracee, address, value, size) ? 0 : -EFAULT;
}

/* Go's own code would bypass the library even where that loads. */
static long hear(struct traced_process *process, long word) {
    if (word == OFFERING_LIBRARY && !process->is_go) process->has_library = true;
    return !process->has_library;
}

static long show_one_cpu(struct tracee *tracee, long size) {
    uint8_t mask[sizeof(cpu_set_t) * 8];
    if (size > 0 && (size_t)size <= sizeof mask && peek(tracee, tracee->arguments[2], mask, (size_t)size)) {
        keep_first_cpu(mask, (size_t)size);
        poke(tracee, tracee->arguments[2], mask, (size_t)size);
    }
    return size;
}

bool begin_reading_call(struct tracee *tracee) {
    const long *a = tracee->arguments;
    switch (tracee->number) {
    case SYS_clock_gettime:
        if (is_game_clock((clockid_t)a[0])) {
            struct timespec time = to_timespec(read_game_clock((clockid_t)a[0], &tracee->spin));
            answer(tracee, give(tracee, a[1], &time, sizeof time));
        }
        return true;
    case SYS_gettimeofday: {
        struct timeval time = to_timeval(read_game_clock(CLOCK_REALTIME, &tracee->spin));
        give(tracee, a[1], &(struct timezone){0, 0}, sizeof(struct timezone));
        answer(tracee, give(tracee, a[0], &time, sizeof time));
        return true;
    }
    case SYS_time: {
        time_t time = read_game_clock(CLOCK_REALTIME, &tracee->spin) / SECOND;
        answer(tracee, give(tracee, a[0], &time, sizeof time) < 0 ? -EFAULT : time);
        return true;
    }
    case SYS_getrandom:
        if ((int)a[2] == TRACER_FLAGS)
            answer(tracee, hear(tracee->process, a[1]));
        else
            answer(tracee, put_random(tracee, a[0], (size_t)a[1]) ? a[1] : -EFAULT);
        return true;
    case SYS_sched_getaffinity:
        tracee->ending = show_one_cpu;
        return true;
    }
    return false;
}
