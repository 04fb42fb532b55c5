/* The tracer does the library's work from outside, for a program that is static or makes its own system
 * calls. A seccomp filter stops a thread at the calls that matter, and ptrace reads and changes them. x86-64
 * only. */
#pragma once
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/user.h>

#include "../common/common.h"

struct traced_process {
    int pid, threads;
    bool is_go, has_library; /* one that has loaded the library is left to it */
    uint64_t random_key, words_drawn, children;
    long scratch_page;
};

struct tracee;
typedef long call_ending(struct tracee *tracee, long result); /* gives the result that the thread gets */

struct tracee { /* a thread */
    struct tracee *next;
    struct traced_process *process;
    int tid;
    bool has_started;
    struct spin spin;
    /* The system call that it is in, as it was asked. */
    struct user_regs_struct registers;
    long number, arguments[6];
    call_ending *ending; /* NULL if its end is of no interest */
    struct timer *timer;
    nanos due;
    bool restarts; /* a signal cut its wait short, and the kernel may make the call again */
    struct link *reading;
};

/* start.c: on return the caller is traced, unless the host forbids that. */
void start_tracer(void);

/* filter.c */
bool install_filter(void);

/* stops.c */
_Noreturn void trace(int pid, uint64_t random_key);
int await_stop(int tid); /* its status, or -1 if it has ended */

/* tracees.c */
struct tracee *find_tracee(int tid);
struct tracee *tracee_of(int tid); /* enters a new one; NULL if it is gone */
void forget_tracee(struct tracee *tracee);
void begin_program(struct tracee *tracee);
bool put_random(struct tracee *tracee, long address, size_t size);

/* access.c: to a thread that is stopped. */
bool peek(const struct tracee *tracee, long address, void *to, size_t size);
bool poke(const struct tracee *tracee, long address, const void *from, size_t size);
bool stat_descriptor(const struct tracee *tracee, long fd, struct stat *status);
bool descriptor_blocks(const struct tracee *tracee, long fd);
void read_call(struct tracee *tracee);
void change_call(const struct tracee *tracee, long number, int argument, long value);
void answer(const struct tracee *tracee, long result);                     /* in place of the call */
long call_in(struct tracee *tracee, long number, const long arguments[6]); /* only at the end of a call */
long scratch_page(struct tracee *tracee);                                  /* the same */

/* Each of these handles the start of a call, if it is one of its own. */
bool begin_reading_call(struct tracee *tracee); /* readings.c */
bool begin_timer_call(struct tracee *tracee);   /* timers.c */
bool begin_socket_call(struct tracee *tracee);  /* sockets.c */
bool begin_transfer(struct tracee *tracee);     /* transfers.c */
bool begin_waiting_call(struct tracee *tracee); /* waits.c */

/* sockets.c */
struct timeouts {
    uint64_t inode;
    nanos receive, send;
};
const struct timeouts *timeouts_of(uint64_t inode); /* NULL if it has none */
struct link *link_with(uint64_t inode);
void inherit_timeouts(struct tracee *tracee, long listener, long accepted);

/* waits.c */
void begin_wait(struct tracee *tracee, nanos due);
long end_wait(struct tracee *tracee, long result, long on_timeout);
void drop_timer(struct tracee *tracee);
void hold_for_cpu(struct tracee *tracee, bool yielding); /* with server.one_cpu: see library/one_cpu.c */
