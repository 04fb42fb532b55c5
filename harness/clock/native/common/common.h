/* What the library, the tracer and the sidecar have in common. */
#pragma once
#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>

#include "../snapshot.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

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

static inline void keep_first_cpu(uint8_t *mask, size_t size) {
    bool found = false;
    for (size_t i = 0; i < size; i++) {
        mask[i] &= found ? 0 : -mask[i];
        found |= mask[i];
    }
}

/* kernel.c: usable before the dynamic linker and the allocator are. Errors are negative; errno is kept. */
struct file_id {
    uint64_t device, inode;
};
long kernel_call(long number, long a, long b, long c, long d, long e, long f);
int own_pid(void);
int own_tid(void);
int own_parent(void);
struct timespec read_real(clockid_t clock);
struct file_id file_behind(int fd); /* zeros if it is not open */

static inline bool is_same_file(struct file_id a, struct file_id b) {
    return a.inode == b.inode && a.device == b.device;
}

/* state.c */
extern char state_path[];
bool map_state(const char *path); /* false too if the file is of another version */
void ring_bell(void);

/* snapshot.c */
struct sockaddr_un;
struct snapshot *map_snapshot(const char *path);
struct frozen *find_frozen(struct snapshot *snapshot, int pid); /* NULL if there is none, or no snapshot */
void set_fate(struct snapshot *snapshot, enum fate fate); /* unless it has one */
int copy_tid_of(const struct frozen *process, int tid);
void list_use(const char *snapshot_path, enum use use, const char *path);
void name_channel(const char *snapshot_path, struct sockaddr_un *address);
bool send_order(int channel, struct order order, int passed); /* `passed` is a descriptor, or -1 */
bool receive_order(int channel, struct order *order, int *passed);

/* game_time.c */
enum { SLOW_CREEP = 10 };
struct spin { /* one thread's clock reads since it last waited */
    nanos instant;
    long reads;
};
void creep(nanos step); /* of the time that this process sees */
bool is_calendar(clockid_t clock);
bool is_game_clock(clockid_t clock);
nanos read_game_clock(clockid_t clock, struct spin *spin);
bool is_valid(const struct timespec *time);
nanos from_timespec(const struct timespec *time);
nanos from_timeval(const struct timeval *time);
struct timeval to_timeval(nanos time);
nanos time_since(nanos start, const struct timespec *time);
nanos due_after(nanos duration);
nanos due_at(clockid_t clock, const struct timespec *time);
nanos time_until(nanos due);

/* timers.c */
struct timer *claim_timer(enum timer_kind kind, int pid); /* NULL if the table is full */
void arm_timer(struct timer *timer, nanos due, nanos interval);
void release_timer(struct timer *timer);
void drop_timers_at_exec(int pid);
bool is_posix_timer_of(int pid, const struct timer *timer);
int set_timer(struct timer *timer, bool absolute, const struct itimerspec *value, struct itimerspec *old);
struct itimerspec read_timer(const struct timer *timer);
int swap_alarm(int pid, const struct itimerval *value, struct itimerval *old); /* no value: only read it */

/* pipes.c */
enum { PIPE_PATH_SIZE = PATH_MAX + 32 };
void name_pipe(const struct timer *timer, char path[PIPE_PATH_SIZE]);
int create_timerfd(int pid, clockid_t clock, int flags);
struct timer *timer_behind(struct file_id file); /* NULL if it is no timerfd of ours */
int set_timerfd(struct timer *timer, int flags, const struct itimerspec *value, struct itimerspec *old);

/* processes.c */
struct process *find_process(int pid);
uint64_t first_key(void);
void announce_process(int pid);
void allow_inspection(void);

/* endings.c */
bool is_crash(int signal);
bool is_member(int pid);
void note_member(int pid);
void note_status(int pid, int status); /* as waitpid gives it */

/* programs.c */
enum program_kind {
    PROGRAM_OTHER,
    PROGRAM_GLIBC,
    PROGRAM_MUSL,
    PROGRAM_STATIC,
    PROGRAM_GO,
    PROGRAM_32_BIT,
    PROGRAM_SETUID
};
enum program_kind kind_of_program(const char *path); /* of a script: its interpreter's */
bool find_program(const char *name, bool searches, char path[PATH_MAX]);
enum program_kind kind_preloaded(const char *preload); /* which of our libraries this LD_PRELOAD names */
void preload_for(enum program_kind kind);

/* A getrandom with these flags is a word to the tracer, which answers 1 if it goes on stepping the caller. */
enum { TRACER_FLAGS = 0x6d756400, ASKING_TRACER = 0, OFFERING_LIBRARY = 1 };
static inline bool tracer_steps_us(int word) {
    char unused; /* valgrind would report a null pointer as the game's fault */
    return kernel_call(SYS_getrandom, (long)&unused, word, TRACER_FLAGS, 0, 0, 0) == 1;
}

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
bool server_listens_on(int port);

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
