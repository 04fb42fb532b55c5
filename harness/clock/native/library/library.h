/* The preloaded library: it answers clock reads from game time and turns time-outs into timers. */
#pragma once
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>

#include "../state.h"

#define EXPORT __attribute__((visibility("default")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* The C library's own version of a function that we replace. */
#define REAL(name)                                                \
    ({                                                            \
        static __typeof__(name) *_Atomic found;                   \
        if (!found) found = (__typeof__(name) *)find_real(#name); \
        (__typeof__(name) *)found;                                \
    })
void *find_real(const char *name);

/* start.c */
extern char state_path[];
bool stepping(void); /* false: every function must behave as if the library were absent */

/* kernel.c: usable before the dynamic linker and the allocator are. Errors are negative; errno is kept. */
long kernel_call(long number, long a, long b, long c, long d, long e, long f);
int own_pid(void);
int own_tid(void);
uint64_t inode_of(int fd); /* 0 if it is not open */

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

/* processes.c */
void join_server(void);

/* clocks.c */
bool is_game_clock(clockid_t clock);
bool is_valid(const struct timespec *time);
nanos from_timespec(const struct timespec *time);
nanos from_timeval(const struct timeval *time);
struct timeval to_timeval(nanos time);
nanos due_after(nanos duration);
nanos due_at(clockid_t clock, const struct timespec *time);
nanos time_until(nanos due);
void end_spin(void);

/* timers.c */
struct timer *claim_timer(enum timer_kind kind); /* NULL if the table is full */
void arm_timer(struct timer *timer, nanos due, nanos interval);
void release_timer(struct timer *timer);
int set_timer(struct timer *timer, bool absolute, const struct itimerspec *value, struct itimerspec *old);
struct itimerspec read_timer(const struct timer *timer);

/* wait.c. A timed wait is an endless real one that the sidecar interrupts when it is due. */
struct wait {
    nanos due;
    nanos outer_due; /* of the wait that a signal handler interrupted to begin this one */
    struct timer *timer;
};
void install_wake_handler(void);
struct wait begin_wait(nanos due);
bool wait_resumes(const struct wait *wait, bool interrupted);
bool end_wait(struct wait *wait, bool interrupted); /* true: it timed out */
const struct timespec *real_deadline(const struct wait *wait);
const sigset_t *allowing_wake(const sigset_t *mask, sigset_t *copy);

/* Runs `call`, which blocks and gives -1 with EINTR on a signal, into `result`. True if `due` came first. */
#define TIMES_OUT(due, result, call)                                  \
    ({                                                                \
        struct wait wait_ = begin_wait(due);                          \
        do result = (call);                                           \
        while (wait_resumes(&wait_, result == -1 && errno == EINTR)); \
        end_wait(&wait_, result == -1 && errno == EINTR);             \
    })

/* solo.c */
void note_accepted(int fd);
bool may_skip_to(nanos due);
void skip_to(nanos due);

/* descriptors.c: what we know of an open file beyond what the kernel does. */
struct descriptor {
    uint64_t inode;
    struct link *link;
    nanos receive_timeout, send_timeout;
    bool is_random_device;
};
struct descriptor *known_descriptor(int fd); /* NULL for an ordinary one */
struct descriptor *note_descriptor(int fd);  /* NULL if it cannot be noted */

/* links.c */
struct link *link_of(int fd);
void note_sent(struct link *link, const void *bytes, size_t size);
void note_received(struct link *link, const void *bytes, size_t size);

/* random.c */
void start_random_stream(uint64_t key);
uint64_t derive_key(uint64_t key, uint64_t index);
void fill_random(void *buffer, size_t size);
void forget_pid_read(void);
