/* The system calls that can wait for a time. */
#include <linux/futex.h>

#include "common.h"

enum { FUTEX_WAITV_CALL = 449, FUTEX_WAIT_CALL = 455 }; /* newer than some headers */
#define CALL(name, argument, form) \
    { SYS_##name, #name, argument, form }

const struct timed_call timed_calls[] = {
    CALL(futex, 3, TIME_AS_TIMESPEC),
    CALL(nanosleep, 0, TIME_AS_TIMESPEC),
    CALL(clock_nanosleep, 2, TIME_AS_TIMESPEC),
    CALL(epoll_pwait, 3, TIME_IN_MILLISECONDS),
    CALL(epoll_pwait2, 3, TIME_AS_TIMESPEC),
    CALL(ppoll, 2, TIME_AS_TIMESPEC),
    CALL(pselect6, 4, TIME_AS_TIMESPEC),
    CALL(rt_sigtimedwait, 2, TIME_AS_TIMESPEC),
#ifdef SYS_poll
    CALL(epoll_wait, 3, TIME_IN_MILLISECONDS),
    CALL(poll, 2, TIME_IN_MILLISECONDS),
    CALL(select, 4, TIME_AS_TIMEVAL),
#endif
    CALL(semtimedop, 3, TIME_AS_TIMESPEC),
    CALL(mq_timedsend, 4, TIME_AS_TIMESPEC),
    CALL(mq_timedreceive, 4, TIME_AS_TIMESPEC),
    CALL(io_getevents, 4, TIME_AS_TIMESPEC),
    CALL(io_pgetevents, 4, TIME_AS_TIMESPEC),
    {FUTEX_WAITV_CALL, "futex_waitv", 3, TIME_AS_TIMESPEC},
    {FUTEX_WAIT_CALL, "futex_wait", 4, TIME_AS_TIMESPEC},
    {0},
};

const struct timed_call *timed_call(long number) {
    for (const struct timed_call *call = timed_calls; call->name; call++)
        if (call->number == number) return call;
    return NULL;
}

static bool is_futex_wait(long operation) {
    enum { LOCK_PI2 = 13 };
    int command = (int)operation & FUTEX_CMD_MASK;
    return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET || command == FUTEX_LOCK_PI ||
           command == FUTEX_WAIT_REQUEUE_PI || command == LOCK_PI2;
}

bool has_timeout(const struct timed_call *call, const long *arguments) {
    long value = arguments[call->argument];
    if (call->number == SYS_futex && !is_futex_wait(arguments[1])) return false;
    return call->form == TIME_IN_MILLISECONDS ? (int)value > 0 : value != 0;
}
