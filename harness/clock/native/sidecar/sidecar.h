/* The sidecar: it runs beside the server, decides when all of it is idle, and fires its timers. */
#pragma once
#include "../common/common.h"

/* system.c */
nanos real_now(void);
void *grow(void *items, int count, size_t item_size); /* room for one more */
int open_proc(const char *format, ...) __attribute__((format(printf, 1, 2)));
ssize_t read_text(int fd, char *text, size_t room); /* from the start, zero-terminated; -1 on failure */
ssize_t read_proc(int pid, const char *name, char *text, size_t room);
bool proc_file_contains(int pid, const char *name, const char *wanted);
const char *process_label(int pid); /* "name (pid N)", valid until the next call */

/* Why time cannot move yet. `kind` is a word that harness/clock/diagnosis.py knows. */
struct obstacle {
    const char *kind;
    int pid, port;
    const char *detail; /* one word, or NULL */
};

/* threads.c */
struct usage { /* it changes whenever the thread gets or leaves a CPU */
    long nanoseconds, arrivals;
};
/* A debugger that runs inside the server tells of its threads by their names. */
enum thread_role { GAME_THREAD, DEBUGGERS_OWN, HELD_BY_DEBUGGER };
struct thread {
    int pid, tid;
    enum thread_role role;
    int usage_fd, stat_fd, call_fd, channel_fd, children_fd;
    bool is_proven; /* to have been asleep, with this usage */
    struct usage usage;
    int still_looks;
    nanos doubted_since;
    const struct timed_call *real_wait; /* what it sleeps in, if that runs on real time */
    nanos patience_ends;
};
/* The first only saves time: it overlooks threads that have long been quiet, or have yet to get a CPU. */
enum look { FIRST_LOOK, LAST_LOOK };
enum thread_state { THREAD_ASLEEP, THREAD_HAS_RUN, THREAD_RUNNING, THREAD_STUCK, THREAD_ENDED };
bool open_thread(struct thread *thread, int pid, int tid);
void close_thread(struct thread *thread);
enum thread_state look_at_thread(struct thread *thread, enum look look, int *threads_in_process);

/* unstepped.c */
void check_wait(struct thread *thread, const char *call); /* `call` is the text of its "syscall" file */
struct obstacle real_wait_obstacle(const struct thread *thread);
bool has_real_timers(struct obstacle *obstacle);

/* processes.c */
enum activity { ALL_STILL, SOME_HAVE_RUN, SOME_AWAKE };
enum activity look_at_processes(enum look look, struct obstacle *obstacle);
void watch_process(int pid);
void expect_thread_to_run(int pid, int tid);
void stop_watching(int index);
bool is_watched(int pid);
int watched_pid(int index); /* 0 past the last */
bool server_was_seen(void);
bool is_single_thread(void);

/* endings.c: each death is given once. */
struct ending {
    char status[16]; /* an exit code, a signal with a minus sign, or "unknown" */
    char name[16];   /* of a member, or else empty */
};
void note_uncollected(int pid);
bool take_crash(struct ending *ending);
bool take_ending(struct ending *ending); /* only while the server is idle */
int count_orderly_exits(void);            /* of members, so far */

/* stacks.c */
void collect_stacks(void);

/* siblings.c */
bool siblings_are_starting(void);

/* sockets.c */
struct socket_facts {
    int tcp_state;
    uint64_t inode, cookie, received, written, unread;
    bool congested; /* a writer may be waiting for room */
};
enum { SOCKET_ESTABLISHED = 1, SOCKET_SYN_SENT = 2, SOCKET_FIN_WAIT1 = 4, SOCKET_LISTENING = 10 };
typedef void socket_visitor(const struct endpoints *ends, const struct socket_facts *facts);
bool look_up_tcp(const struct endpoints *ends, struct socket_facts *facts);
bool look_up_unix(uint64_t inode, struct socket_facts *facts);
bool can_look_up_unix(void);
bool list_tcp(int local_port, int tcp_state, socket_visitor *visit);

/* players.c */
void discover_players(void);
void look_at_players(void);
bool players_changed(void); /* since they were last reported */
void sum_up_players(int *count, uint64_t *written);
uint64_t input_so_far(void); /* changes when a player comes, leaves or types */
void report_players(int fd, const char *heading);

/* links.c */
bool links_are_quiet(struct obstacle *obstacle);

/* timers.c */
long creation_order(int id);
struct timer *earliest_timer(void);
void fire_timer(struct timer *timer);
void release_timers_of(int pid);
bool has_timed_wait(int tid);
bool is_held_by_tracer(int tid);

/* solo.c */
void grant_solo(const struct timer *waking, nanos until);
void end_solo(void);

/* idle.c */
void expect_activity(void); /* before waking something */
void await_activity(void);  /* after: returns when it has probably finished */
bool wait_until_idle(nanos real_deadline, bool discovering, struct obstacle *obstacle);

/* reach.c: NULL if the whole server is under the clock, else a word that harness/clock/diagnosis.py knows */
const char *reach_problem(int *pid);
const char *why_unstepped(int pid);
bool has_children(int pid);
bool is_outside_wrapper(int pid); /* it is not under the clock, and only looks after its children */

/* Why there can be no copy. `word` is one that harness/clock/snapshot.py knows. Always gives false. */
bool refuse(const char *word, const char *detail);

/* open_files.c: the files that frozen processes had open, which each copy gets anew. */
struct open_files;
struct open_files *new_open_files(const char *snapshot_path);
int note_open_file(struct open_files *files, int fd, const char *path, const char *info); /* -1: refused */
bool describe_open_files(struct open_files *files); /* once all are noted. It closes them */
bool remake_open_files(struct open_files *files);
int remade_file(const struct open_files *files, int index);
void close_open_files(struct open_files *files);

/* open_sockets.c */
struct socket_plan;
struct socket_plan *plan_socket(int fd); /* NULL: refused */
bool is_connected(const struct socket_plan *plan);
bool are_joined(int fd, const struct socket_plan *plan, int other_fd, const struct socket_plan *other);
int remake_socket(const struct socket_plan *plan);
bool remake_pair(const struct socket_plan *plan, const struct socket_plan *other, int ends[2]);

/* templates.c */
struct template {
    char path[PATH_MAX + 16];
    struct snapshot *snapshot;
    nanos frozen_at;
    struct open_files *files;
    struct frozen_process {
        int channel, order_count;
        struct order *orders; /* that make a copy whole. In ORDER_TAKE, b is the open file's index */
    } processes[MAX_FROZEN];
};
bool open_template(struct template *template, const char *name);
bool freeze(struct template *template, const int *pids, int count);
bool has_pending_signal(int tid);
bool make_copy(struct template *template);
void release_copy(const struct template *template);
bool await_answer(const struct template *template, int process, struct order *answer);
bool clear_up(const struct template *template, int process); /* once its copy has ended */

/* mappings.c */
bool note_mappings(const struct template *template, int pid);
void restore_shared_memory(const struct template *template);

/* snapshots.c */
bool serve_snapshots(int fd, const char *request); /* false if it is no request about them */
long copies_made(void);
bool is_resting_template(int pid);
void watch_template_of(int ended_pid);
