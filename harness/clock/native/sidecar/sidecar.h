/* The sidecar: it runs beside the server, decides when all of it is idle, and fires its timers. */
#pragma once
#include <stddef.h>
#include <sys/types.h>

#include "../state.h"

/* system.c */
extern const char *state_path;
nanos real_now(void);
void *grow(void *items, int count, size_t item_size); /* room for one more */
int open_proc(const char *format, ...) __attribute__((format(printf, 1, 2)));
ssize_t read_text(int fd, char *text, size_t room); /* from the start, zero-terminated; -1 on failure */
ssize_t read_proc(int pid, const char *name, char *text, size_t room);
bool proc_file_contains(int pid, const char *name, const char *wanted);
const char *process_label(int pid); /* "name (pid N)", valid until the next call */

/* Why time cannot move yet. `kind` is a word that harness/clock/sidecar.py knows. */
struct obstacle {
    const char *kind;
    int pid, port;
};

/* threads.c */
struct thread {
    int tid, status_fd, children_fd;
    long switches;         /* at the last look */
    long proven_preempted; /* the count of involuntary switches when it was last known to be asleep */
    nanos doubted_since;
};
enum thread_state { THREAD_ASLEEP, THREAD_HAS_RUN, THREAD_RUNNING, THREAD_STUCK, THREAD_ENDED };
bool open_thread(struct thread *thread, int pid, int tid);
void close_thread(struct thread *thread);
enum thread_state look_at_thread(struct thread *thread, int pid, int *threads_in_process);

/* processes.c */
enum activity { ALL_STILL, SOME_HAVE_RUN, SOME_AWAKE };
enum activity look_at_processes(struct obstacle *obstacle);
void watch_process(int pid);
bool is_watched(int pid);
int watched_pid(int index); /* 0 past the last */
bool server_was_seen(void);
bool is_single_thread(void);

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
bool list_tcp(int local_port, int tcp_state, socket_visitor *visit);

/* players.c */
void discover_players(void);
void look_at_players(void);
bool players_changed(void); /* since they were last reported */
void sum_up_players(int *count, uint64_t *written);
void report_players(int fd, const char *heading);

/* links.c */
bool server_listens_on(int port);
bool links_are_quiet(struct obstacle *obstacle);

/* timers.c */
struct timer *earliest_timer(void);
void fire_timer(struct timer *timer);
void release_timers_of(int pid);

/* solo.c */
void grant_solo(const struct timer *waking, nanos until);

/* idle.c */
void expect_activity(void); /* before waking something */
void await_activity(void);  /* after: returns when it has probably finished */
bool wait_until_idle(nanos real_deadline, bool discovering, struct obstacle *obstacle);

/* reach.c: NULL if the whole server is under the clock, else a word that harness/clock/reach.py knows */
const char *reach_problem(int *pid);
