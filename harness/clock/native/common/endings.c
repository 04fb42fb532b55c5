/* Notes how the server's processes end, for sidecar/endings.c to judge. */
#include <sys/wait.h>

#include "common.h"

bool is_member(int pid) {
    for (int i = 0; i < USED(members); i++)
        if (state->members[i].pid == pid) return true;
    return false;
}

void note_member(int pid) {
    if (is_member(pid)) return;
    for (int i = 0; i < MAX_PROCESSES; i++) {
        if (!claim(&state->members[i].pid, pid)) continue;
        mark_used(&state->members_used, i);
        return;
    }
}

bool is_crash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGFPE ||
           signal == SIGILL || signal == SIGTRAP || signal == SIGSYS;
}

void note_status(int pid, int status) {
    if (!WIFEXITED(status) && !WIFSIGNALED(status)) return;
    if (WIFSIGNALED(status) && is_crash(WTERMSIG(status)) && claim(&state->crash.pid, pid))
        state->crash.status = status;
    for (int i = 0; i < USED(members); i++) {
        if (state->members[i].pid != pid) continue;
        state->members[i].status = status;
        state->members[i].has_status = true;
    }
}
