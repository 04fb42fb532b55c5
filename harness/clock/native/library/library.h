/* The preloaded library: it answers clock reads from game time and turns time-outs into timers. */
#pragma once
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>

#include "../common/common.h"
#include "../common/stacks.h"

#define EXPORT __attribute__((visibility("default")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

/* glibc declares the addresses of sockets as unions. */
#ifdef __GLIBC__
typedef __SOCKADDR_ARG address_out;
typedef __CONST_SOCKADDR_ARG address_in;
#define ADDRESS(argument) (argument).__sockaddr__
typedef __itimer_which_t itimer_kind;
#else
typedef struct sockaddr *address_out;
typedef const struct sockaddr *address_in;
#define ADDRESS(argument) (argument)
typedef int itimer_kind;
#endif

/* The C library's own version of a function that we replace. */
#define REAL(name)                                                \
    ({                                                            \
        static __typeof__(name) *_Atomic found;                   \
        if (!found) found = (__typeof__(name) *)find_real(#name); \
        (__typeof__(name) *)found;                                \
    })
void *find_real(const char *name);

/* start.c */
nanos time_of_stack(void);
bool stepping(void); /* false: every function must behave as if the library were absent */

/* faults.c */
void watch_faults(void);
int real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
void (*servers_handler(int number))(int); /* of a signal that means a crash */

/* stacks.c: `info` and `frame` are a signal handler's. */
void load_unwinder(void);
void write_stack_at_fault(const siginfo_t *info, void *frame, bool is_caught);
void write_stack_at_exit(int status);
void write_stack_if_asked(const siginfo_t *info, void *frame);

/* processes.c */
void join_server(void);
bool has_own_memory(void); /* false in the child of a vfork */

/* clocks.c */
/* Under another name, because the header forbids the null time that callers do pass. */
EXPORT int game_gettimeofday(struct timeval *time, void *zone) __asm__("gettimeofday");
nanos own_due_at(clockid_t clock,
                 const struct timespec *time); /* of a deadline that this thread worked out */
void end_spin(void);
void note_expired_wait(void);

/* fixed_date.c */
nanos fixed_date(clockid_t clock); /* 0 if there is none */
/* These give a deadline that was worked out from that date as the kernel needs it, and any other as it is. */
const struct timespec *on_real_calendar(const struct timespec *deadline, struct timespec *copy);
const struct itimerspec *timer_on_real_calendar(int flags, const struct itimerspec *value,
                                                struct itimerspec *copy);

/* wait.c. A timed wait is an endless real one that the sidecar interrupts when it is due. */
struct wait {
    nanos due;
    nanos outer_due; /* of the wait that a signal handler interrupted to begin this one */
    bool outer_woken;
    struct timer *timer;
};
void install_wake_handler(void);
void accept_wake_signal(void);
struct wait begin_wait(nanos due);
bool wait_resumes(const struct wait *wait, bool interrupted);
bool end_wait(struct wait *wait, bool interrupted); /* true: it timed out */
void wait_until_all_sleep(bool yielding);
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

/* polls.c: not every C library declares it. */
EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int room, const struct timespec *time,
                        const sigset_t *mask);

/* one_cpu.c: for a thread that another may have woken. */
void await_cpu(void);
ssize_t await_cpu_after_reading(int fd, ssize_t result); /* gives `result` */
bool has_one_cpu(void);
void note_handover(void);     /* the sidecar has let this thread run */
bool missed_a_handover(void); /* to another thread, since this one last asked or had one */

/* one_cpu_locks.c */
int after_cond_wait(pthread_mutex_t *mutex, int error); /* gives what the wait is to return */
void before_sem_wait(sem_t *semaphore);
int after_sem_wait(int error); /* the same */
int begin_suspension(void);    /* gives a place, to end it with */
void end_suspension(int place);

/* cpu_speed.c */
bool is_cpu_speed_file(const char *path);
int open_cpu_speed(void);

/* solo.c */
void note_accepted(int fd);
bool begin_skip(nanos due);
int end_skip(nanos due, int ready); /* gives `ready`, which is what a look without blocking found */

/* descriptors.c: what we know of an open file beyond what the kernel does. */
struct descriptor {
    struct file_id file;
    struct link *link;
    nanos receive_timeout, send_timeout;
    bool is_random_device;
};
struct descriptor *known_descriptor(int fd); /* NULL for an ordinary one */
struct descriptor *note_descriptor(int fd);  /* NULL if it cannot be noted */
void note_replaced(int fd);                  /* by one that stands for the same file */

/* links.c */
struct link *link_of(int fd);

/* random.c */
void start_random_stream(uint64_t key);
void fill_random(void *buffer, size_t size);
void forget_pid_read(void);

/* template.c */
extern char snapshot_path[];
/* Appends to `text`. Not snprintf, which a signal handler must not call. */
char *with_number(char text[32], unsigned number);
struct snapshot *own_snapshot(void); /* NULL unless this is a template or descends from one */
bool will_be_frozen(void);
void before_use(int folder, const char *path, enum use use);
enum change { CHANGE_WRITING, CHANGE_IF_MISSING, CHANGE_REMOVING };
void before_change(int folder, const char *path, enum change change);
void before_opening(int folder, const char *path, int flags);
void before_stream(const char *path, const char *mode);
void note_call(int port);
void stop_until_copied(void);

/* freezing.c */
void freeze_if_ordered(void *frame); /* in the wake signal's handler */
void await_release(void);            /* returns only in a copy */
int tid_of_revived(pthread_t handle); /* 0 for any other thread */

/* copy_ids.c: between the ids that the server knows, and the kernel's. */
int known_pid(int pid);
int true_pid(int pid);
int true_child(int pid); /* to wait for */
int true_tid(int pid, int tid);
