/* The harness's requests about the server's template and the seeding command's. main.c lists them.
 *
 * For each copy the sidecar forks, so that its own memory starts afresh too. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sidecar.h"

enum { MILLISECONDS_TO_ANSWER = 50, DISCARDED = 3 };

static struct template server, command;
static struct state *frozen_state;
static bool is_awake[MAX_FROZEN]; /* a template whose copy has ended, and which passes that on */
static bool is_for_copy;
static long copies;
static char answer[PATH_MAX + 64];

bool refuse(const char *word, const char *detail) {
    snprintf(answer, sizeof answer, "refused %s %s", word, detail);
    answer[strcspn(answer, "\n")] = 0;
    return false;
}

/* For any answer but "done". */
static bool say(const char *text) {
    snprintf(answer, sizeof answer, "%s", text);
    return false;
}

long copies_made(void) { return copies; }

bool is_resting_template(int pid) {
    const struct frozen *process = find_frozen(server.snapshot, pid);
    return process && !is_awake[process - server.snapshot->processes];
}

void watch_template_of(int ended_pid) {
    for (int i = 0; is_for_copy && i < at_most(server.snapshot->count, MAX_FROZEN); i++) {
        if (server.snapshot->processes[i].copy != ended_pid) continue;
        is_awake[i] = true;
        watch_process(server.snapshot->processes[i].pid);
    }
}

static int by_age(const void *a, const void *b) {
    return creation_order(*(const int *)a) < creation_order(*(const int *)b) ? -1 : 1;
}

static bool freeze_server(void) {
    int pids[MAX_FROZEN], count = 0;
    if (!open_template(&server, "server")) return false;
    for (int pid; (pid = watched_pid(0)); stop_watching(0)) {
        if (count == MAX_FROZEN) return refuse("hidden", process_label(pid));
        pids[count++] = pid;
    }
    qsort(pids, (size_t)count, sizeof *pids, by_age);
    if (!freeze(&server, pids, count)) return false;
    state->wants_freezing = false;
    frozen_state = memcpy(grow(NULL, 0, sizeof *state), state, sizeof *state);
    return true;
}

static bool freeze_command(void) {
    if (!open_template(&command, "command")) return false;
    for (int waited = 0; !command.snapshot->stopped_pid; waited++) {
        if (waited == MILLISECONDS_TO_ANSWER) return say("waiting");
        usleep(1000);
    }
    int pid = command.snapshot->stopped_pid;
    char text[4096];
    /* Its waits are real, so another thread would see the signal. */
    if (read_proc(pid, "status", text, sizeof text) <= 0 || !strstr(text, "\nThreads:\t1\n"))
        return refuse("signals", process_label(pid));
    int parent = atoi(strstr(text, "\nPPid:") + strlen("\nPPid:"));
    if (proc_file_contains(parent, "environ", command.path)) return refuse("children", process_label(parent));
    if (!proc_file_contains(pid, "fdinfo/0", "pos:\t0\n")) return refuse("open", "its input");
    return freeze(&command, &pid, 1);
}

static bool run_command(void) {
    static bool is_running;
    if (!is_running) {
        if (!make_copy(&command)) return false;
        release_copy(&command);
    }
    is_running = poll(&(struct pollfd){command.processes[0].channel, POLLIN, 0}, 1, MILLISECONDS_TO_ANSWER) <= 0;
    if (is_running) return say("waiting");
    struct order end;
    if (!await_answer(&command, 0, &end) || !clear_up(&command, 0)) return false;
    int status = (int)end.a;
    snprintf(answer, sizeof answer, "ended %d", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    return false;
}

static void rename_in_tables(const struct frozen *process) {
#define RENAME(table)                     \
    for (int i = 0; i < USED(table); i++) \
        if (state->table[i].pid == process->pid) state->table[i].pid = process->copy
    for (int i = 0; i < USED(timers); i++)
        if (state->timers[i].pid == process->pid) state->timers[i].tid = copy_tid_of(process, state->timers[i].tid);
    RENAME(timers);
    RENAME(processes);
    RENAME(listeners);
    RENAME(members);
    RENAME(links);
}

static bool discard_copy(void) {
    set_fate(server.snapshot, FATE_DISCARDED);
    for (int i = 0; i < server.snapshot->count; i++) {
        /* Its pid may be another's by now, unless it is still the template's child. */
        char name[64], children[4096] = " ", wanted[16];
        const struct frozen *process = &server.snapshot->processes[i];
        snprintf(name, sizeof name, "task/%d/children", process->pid);
        snprintf(wanted, sizeof wanted, " %d ", process->copy);
        read_proc(process->pid, name, children + 1, sizeof children - 1);
        if (strstr(children, wanted)) kill(process->copy, SIGKILL);
    }
    for (int i = 0; i < server.snapshot->count; i++)
        if (!await_answer(&server, i, &(struct order){0}) || !clear_up(&server, i)) return false;
    memcpy(state, frozen_state, sizeof *state);
    for (int i = 0; i < server.snapshot->count; i++)
        if (has_pending_signal(server.snapshot->processes[i].pid)) return refuse("signalled", "-");
    return true;
}

/* Returns twice: in the child when the copy runs, and in the parent when it has been discarded. */
static bool serve_copy(void) {
    if (!make_copy(&server)) return false;
    copies++;
    pid_t child = fork();
    if (child < 0) return refuse("revive", strerror(errno));
    if (child) {
        int status;
        if (waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != DISCARDED) exit(0);
        return discard_copy();
    }
    is_for_copy = true;
    for (int i = 0; i < server.snapshot->count; i++) {
        rename_in_tables(&server.snapshot->processes[i]);
        watch_process(server.snapshot->processes[i].copy);
    }
    release_copy(&server);
    return true;
}

bool serve_snapshots(int fd, const char *request) {
    bool is_done;
    if (is_for_copy && !strcmp(request, "discard")) _exit(DISCARDED);
    if (!strcmp(request, "freeze server"))
        is_done = freeze_server();
    else if (!strcmp(request, "freeze command"))
        is_done = freeze_command();
    else if (command.files && !strcmp(request, "command"))
        is_done = run_command();
    else if (frozen_state && !strcmp(request, "copy"))
        is_done = serve_copy();
    else
        return false;
    dprintf(fd, "%s\n", is_done ? "done" : answer);
    return true;
}
