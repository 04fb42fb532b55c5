/* What the library, the tracer and the sidecar have in common. */
#pragma once
#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>

#include "../state.h"

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

/* The SplitMix64 generator, which can jump to any place in its stream. */
static inline uint64_t derive_key(uint64_t key, uint64_t index) {
    uint64_t bits = key + index * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* kernel.c: usable before the dynamic linker and the allocator are. Errors are negative; errno is kept. */
struct file_id {
    uint64_t device, inode;
};
long kernel_call(long number, long a, long b, long c, long d, long e, long f);
int own_pid(void);
int own_tid(void);
struct file_id file_behind(int fd); /* zeros if it is not open */

static inline bool is_same_file(struct file_id a, struct file_id b) {
    return a.inode == b.inode && a.device == b.device;
}

/* state.c */
extern char state_path[];
bool map_state(const char *path); /* false too if the file is of another version */
void announce_process(int pid);
void ring_bell(void);

/* game_time.c */
enum { READS_BEFORE_CREEP = 50000 };
struct spin { /* one thread's clock reads since it last waited */
    nanos instant;
    long reads;
};
bool is_game_clock(clockid_t clock);
nanos read_game_clock(clockid_t clock, struct spin *spin);
bool is_valid(const struct timespec *time);
nanos from_timespec(const struct timespec *time);
nanos from_timeval(const struct timeval *time);
struct timeval to_timeval(nanos time);
nanos due_after(nanos duration);
nanos due_at(clockid_t clock, const struct timespec *time);
nanos time_until(nanos due);

/* timers.c */
enum { PIPE_PATH_SIZE = PATH_MAX + 32 };
struct timer *claim_timer(enum timer_kind kind, int pid); /* NULL if the table is full */
void arm_timer(struct timer *timer, nanos due, nanos interval);
void release_timer(struct timer *timer);
int set_timer(struct timer *timer, bool absolute, const struct itimerspec *value, struct itimerspec *old);
struct itimerspec read_timer(const struct timer *timer);
int swap_alarm(int pid, const struct itimerval *value, struct itimerval *old); /* no value: only read it */
void name_pipe(const struct timer *timer, char path[PIPE_PATH_SIZE]);

/* links.c */
struct connection { /* what the kernel says of a socket that has begun to connect */
    int pid, fd, type, peer_pid;
    uint64_t inode;
    struct sockaddr_storage local, peer;
};
typedef bool link_test(const struct link *link);
struct link *open_link(const struct connection *connection, link_test *is_closed); /* NULL: not followed */
void note_sent(struct link *link, const void *bytes, size_t size);
void note_received(struct link *link, const void *bytes, size_t size);
void note_listener(int pid, const struct sockaddr_storage *address);

/* timed_calls.c */
enum time_form { TIME_AS_TIMESPEC, TIME_AS_TIMEVAL, TIME_IN_MILLISECONDS };
struct timed_call {
    long number;
    const char *name;
    int argument; /* which one is the time-out */
    enum time_form form;
};
extern const struct timed_call timed_calls[];     /* ends with one that has no name */
const struct timed_call *timed_call(long number); /* NULL for any other system call */
bool has_timeout(const struct timed_call *call, const long *arguments);
