/* What a template's processes and the sidecar share, through one mapped file. docs/snapshots.md explains it.
 *
 * A server has one such file, and its seeding command another. Beside each is a list of the files that the
 * template has used: a letter of `enum use`, a path and a zero byte for each. */
#pragma once
#include "state.h"

#define SNAPSHOT_VARIABLE "MUD_HARNESS_SNAPSHOT"

enum { MAX_FROZEN = 16, MAX_FROZEN_THREADS = 256, SEEDED_SIZE = 128 * 1024 };
enum use {
    USE_LOOKED_AT = 'a',
    USE_LISTED = 'l',
    USE_OPEN = 'o',
    USE_OPEN_TO_WRITE = 'w',
    /* These are listed for copies too, and for a fresh boot that one is to be compared with. */
    USE_CREATED = 'c',
    USE_MODIFIED = 'm',
    USE_REMOVED = 'r',
    USE_CALLED = 'p' /* with a port for its path */
};

/* Of the present copy. The template is lost when one of its topmost processes ends with its copy. */
enum fate { FATE_PLAYING, FATE_DISCARDED, FATE_LOST };

struct frozen {
    int pid, parent;
    _Atomic int copy; /* its pid, or 0 */
    /* If the parent is frozen too, the copy cannot be a child of the parent's copy. That gets a proxy for a
     * child, which ends as the copy does. */
    _Atomic int proxy, has_ended, status;
    int channel;      /* a number above all its descriptors */
    int thread_count;
    int tids[MAX_FROZEN_THREADS], copy_tids[MAX_FROZEN_THREADS]; /* oldest first */
};

struct snapshot {
    /* These are written by harness/clock/snapshot.py. */
    int64_t is_command;
    int64_t stops_early;      /* before seeded data, or else only when the sidecar says */
    _Atomic int64_t is_frozen; /* or is only observed */
    char seeded[SEEDED_SIZE]; /* paths, each with a zero byte. A folder whose list changes ends in a slash */

    _Atomic int stopped_pid; /* a process that has come to seeded data */
    _Atomic int fate; /* a futex */
    nanos time_frozen; /* real time, until the latest copy was made */
    _Atomic int count;
    struct frozen processes[MAX_FROZEN];
};
_Static_assert(sizeof(struct snapshot) <= 192 * 1024, "_SIZE in snapshot.py must hold the snapshot");

/* From the sidecar to a frozen process, or to its copy. */
enum order_kind {
    ORDER_GIVE,   /* answered with the descriptor */
    ORDER_CLOSE,  /* the descriptor */
    ORDER_COPY,   /* answered once the copy has ended. a: its status */
    ORDER_CLEAR,  /* ends all that the copy started. Answered */
    ORDER_TAKE,   /* the descriptor that comes with it. a: close on exec */
    ORDER_WATCH,  /* for epoll. a: the descriptor to watch, b: events, c: data */
    ORDER_LOCK,   /* a: type, b: start, c: length */
    ORDER_REVIVE, /* the other threads. Answered. a: the error of any order since ORDER_COPY */
    ORDER_GO
};
struct order {
    int64_t kind, fd, a, b, c;
};
