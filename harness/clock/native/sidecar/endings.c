/* Finds the deaths that a wrapper hides from the harness, by living on or starting the game again.
 *
 * Any crash is one. So is the failure of a member: a process that listens, accepts or connects to another of
 * the server's, and has been seen idle. Helpers and brief probes may end as they like. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "sidecar.h"

/* Until its parent collects it, which some never do, the status is the last field of this file. */
void note_uncollected(int pid) {
    char text[1024];
    const char *last = read_proc(pid, "stat", text, sizeof text) > 0 ? strrchr(text, ' ') : NULL;
    if (last && atoi(last)) note_status(pid, atoi(last));
}

static bool is_orderly(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return !status || signal == SIGTERM || signal == SIGINT || signal == SIGUSR1 || signal == SIGUSR2;
}

static void describe(const struct member *member, struct ending *ending) {
    int status = member->status;
    if (member->has_status)
        snprintf(ending->status, sizeof ending->status, "%d",
                 WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    else
        strcpy(ending->status, "unknown");
    snprintf(ending->name, sizeof ending->name, "%.*s", (int)sizeof member->name - 1, member->name);
}

static void release(struct member *member) {
    member->has_status = false;
    member->name[0] = 0;
    member->pid = 0;
}

bool take_crash(struct ending *ending) {
    if (!state->crash.status) return false;
    struct member crashed = {.status = state->crash.status, .has_status = true};
    for (int i = 0; i < USED(members); i++)
        if (state->members[i].pid == state->crash.pid)
            memcpy(crashed.name, state->members[i].name, sizeof crashed.name);
    describe(&crashed, ending);
    state->crash.status = 0;
    state->crash.pid = 0;
    return true;
}

static int orderly_exits;

int count_orderly_exits(void) { return orderly_exits; }

bool take_ending(struct ending *ending) {
    if (take_crash(ending)) return true;
    for (int i = 0; i < USED(members); i++) {
        struct member *member = &state->members[i];
        if (!member->pid) continue;
        if (is_watched(member->pid)) {
            if (member->name[0]) continue;
            read_proc(member->pid, "comm", member->name, sizeof member->name);
            member->name[strcspn(member->name, "\n")] = 0;
            continue;
        }
        bool failed = member->name[0] && !(member->has_status && is_orderly(member->status));
        if (failed) describe(member, ending);
        release(member);
        if (failed) return true;
        orderly_exits++;
    }
    return false;
}
