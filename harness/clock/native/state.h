/* The state that the server's processes and the sidecar share, through one mapped file.
 *
 * There are no locks, since any process may be killed at any moment: an entry is claimed by
 * compare-and-swap, and the sidecar trusts the tables only while every thread is asleep. */
#pragma once
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef int64_t nanos;
#define MICROSECOND 1000LL
#define MILLISECOND 1000000LL
#define SECOND 1000000000LL
#define NEVER INT64_MAX

#define STATE_VARIABLE "MUD_HARNESS_CLOCK"
#define PROCESS_VARIABLE "MUD_HARNESS_PROCESS" /* set by harness/runtime/managed.py */
#define DATE_VARIABLE "MUD_HARNESS_DATE"       /* see library/fixed_date.c */
#define STATE_VERSION 5 /* raise it with any change to this file's structs, here and in launch.py */
#define TRACER_NAME "clock-tracer"
/* Runtimes take real-time signals from either end of the range (32 to 64), so ours are further in. */
#define WAKE_SIGNAL 57
#define CALLBACK_SIGNAL 56

enum {
    MAX_AWAITED_PORTS = 16,
    MAX_LISTENERS = 256,
    MAX_PROCESSES = 1024,
    MAX_OUTGOING = 1024,
    MAX_TIMERS = 4096
};

/* Written by harness/clock/launch.py before anything starts. */
struct settings {
    int64_t version;
    _Atomic nanos now;
    nanos start_date;
    uint64_t random_key;
    int64_t game_port;
    int64_t one_cpu;
    int64_t awaited_ports[MAX_AWAITED_PORTS];
};

struct process {
    _Atomic int pid; /* 0: free; negative: a fork is under way */
    _Atomic unsigned children, traced_children;
    uint64_t random_key;
};

/* A process that is part of the game, and no mere helper: see sidecar/endings.c. */
struct member {
    _Atomic int pid;    /* 0: free */
    _Atomic int status; /* as waitpid gives it */
    _Atomic bool has_status;
    char name[16]; /* empty until it has been seen idle */
};

enum timer_kind { TIMER_FREE, TIMER_WAIT, TIMER_ALARM, TIMER_POSIX, TIMER_PIPE, TIMER_TRACED_WAIT };
struct timer {
    _Atomic int kind;
    _Atomic bool armed;
    bool held;           /* the tracer keeps the thread stopped meanwhile */
    bool yields;         /* it comes after the others that are due with it */
    bool pipe_in_memory; /* the state file's folder refused it */
    int pid, tid;        /* tid 0: the whole process */
    int signal;          /* 0: none */
    clockid_t clock;
    int wakes_sent;
    int tracer; /* of a traced wait: the process to tell */
    uint64_t ticket;
    nanos due, interval;
    void *signal_value;
    _Atomic uint64_t pipe_inode;
    uint64_t pipe_device;
};

struct listener {
    int pid, port; /* port 0: a Unix socket */
};

struct endpoints {
    int family;
    uint16_t local_port, peer_port; /* network order */
    uint32_t local[4], peer[4];
};

/* What the server last did on a connection that it opened. */
enum link_phase { LINK_FREE, LINK_CLAIMED, LINK_FRESH, LINK_ASKED, LINK_PARTLY_ANSWERED, LINK_ANSWERED };
struct link {
    _Atomic int phase;
    _Atomic int blocked_readers;
    struct endpoints ends;
    uint64_t inode;
    uint64_t peer_name; /* the same for every connection to one service */
    int pid, fd;
    int peer_pid; /* Unix sockets only */
    bool awaited; /* the profile declares this service */
    bool has_answered, speaks_postgresql;
    int messages_sent, end_mark_matched;
    _Atomic uint64_t activity;
};

/* Leave to skip waits. A new timer, process or connection ends it. */
struct solo {
    _Atomic bool granted, skipping;
    nanos limit;
    int players;
    uint64_t written; /* to all of them together */
};

struct state {
    struct settings settings;
    char launcher[PATH_MAX]; /* written by the launcher itself */
    struct solo solo;
    _Atomic uint32_t bell; /* a futex, rung by a thread about to sleep */
    _Atomic bool bell_wanted;
    _Atomic bool table_overflowed, signal_refused, filter_refused;
    _Atomic bool wants_freezing; /* a template has come to seeded data, so time must not move */
    _Atomic int connects_under_way;
    _Atomic uint64_t next_ticket;
    struct {
        _Atomic int pid, status;
    } crash; /* the first that the sidecar has yet to report */
    /* See USED. */
    _Atomic int listeners_used, processes_used, members_used, links_used, timers_used, newcomers_used;
    _Atomic int newcomers[MAX_PROCESSES]; /* pids for the sidecar to watch, which it takes out */
    struct listener listeners[MAX_LISTENERS];
    struct process processes[MAX_PROCESSES];
    struct member members[MAX_PROCESSES];
    struct link links[MAX_OUTGOING];
    struct timer timers[MAX_TIMERS];
};
_Static_assert(sizeof(struct state) <= 512 * 1024, "STATE_SIZE in launch.py must hold the state");

extern struct state *state;

/* How much of a table to search. The server can write over the count, so it is never trusted. */
#define USED(table) at_most(state->table##_used, sizeof state->table / sizeof *state->table)

static inline int at_most(int count, size_t room) { return (unsigned)count < room ? count : (int)room; }

static inline struct timespec to_timespec(nanos time) {
    return (struct timespec){time / SECOND, time % SECOND};
}

/* Makes a table's `used` count cover `index`. */
static inline void mark_used(_Atomic int *used, int index) {
    int seen = *used;
    while (seen <= index && !atomic_compare_exchange_weak(used, &seen, index + 1)) {
    }
}

static inline bool claim(_Atomic int *field, int value) {
    int vacant = 0;
    return *field == 0 && atomic_compare_exchange_strong(field, &vacant, value);
}
