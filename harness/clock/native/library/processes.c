/* Enters each of the server's processes in the table, with a random stream that follows from its descent. */
#include <fcntl.h>
#include <unistd.h>

#include "library.h"

static struct process *claim_process(int pid, uint64_t random_key) {
    state->solo.granted = false;
    for (int i = 0; i < MAX_PROCESSES; i++) {
        struct process *process = &state->processes[i];
        if (!claim(&process->pid, pid)) continue;
        process->children = process->traced_children = 0;
        process->random_key = random_key;
        mark_used(&state->processes_used, i);
        return process;
    }
    state->table_overflowed = true;
    return NULL;
}

static uint64_t next_key_from(int pid) {
    struct process *parent = pid > 0 ? find_process(pid) : NULL;
    return parent ? derive_key(parent->random_key, ++parent->children) : first_key();
}

void join_server(void) {
    allow_inspection();
    int pid = own_pid();
    bool came_by_exec = find_process(pid) != NULL;
    uint64_t key = next_key_from(came_by_exec ? pid : own_parent());
    if (came_by_exec)
        drop_timers_at_exec(pid);
    else
        claim_process(pid, key);
    start_random_stream(key);
}

bool has_own_memory(void) { return find_process(own_pid()) != NULL; }

/* Parent and child both publish the child's pid, so it is known before either can sleep or exit. */
EXPORT pid_t fork(void) {
    if (!stepping()) return REAL(fork)();
    uint64_t key = next_key_from(own_pid());
    int pending = -own_tid();
    struct process *child = claim_process(pending, key);
    pid_t pid = REAL(fork)();
    if (pid == 0) {
        allow_inspection();
        start_random_stream(key);
    }
    int published = pid < 0 ? 0 : pid == 0 ? own_pid() : pid;
    if (child) atomic_compare_exchange_strong(&child->pid, &pending, published);
    return pid;
}

/* The C library's daemon() would not call the fork() above. */
EXPORT int daemon(int keep_directory, int keep_streams) {
    pid_t pid = fork();
    if (pid < 0) return -1;
    if (pid > 0) _exit(0);
    if (setsid() < 0 || (!keep_directory && chdir("/") < 0)) return -1;
    if (keep_streams) return 0;
    int null = open("/dev/null", O_RDWR);
    if (null < 0) return -1;
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(null, fd);
    if (null > STDERR_FILENO) close(null);
    return 0;
}
