/* The table of the server's processes. */
#include <stdlib.h>
#include <sys/prctl.h>

#include "common.h"

struct process *find_process(int pid) {
    for (int i = 0; i < USED(processes); i++)
        if (state->processes[i].pid == pid) return &state->processes[i];
    return NULL;
}

/* Processes that are started side by side have no parent here, and are told apart by their names. */
uint64_t first_key(void) {
    uint64_t key = state->settings.random_key;
    for (const char *name = getenv(PROCESS_VARIABLE); name && *name; name++)
        key = derive_key(key, (unsigned char)*name);
    return key;
}

/* The sidecar finds children through their parents, but a parent may be gone by its next look. */
void announce_process(int pid) {
    state->solo.granted = false;
    for (int i = 0; i < MAX_PROCESSES; i++) {
        if (!claim(&state->newcomers[i], pid)) continue;
        mark_used(&state->newcomers_used, i);
        return;
    }
    for (int i = 0; i < MAX_PROCESSES; i++) {
        int earlier = state->newcomers[i];
        bool is_gone = earlier <= 0 || kernel_call(SYS_kill, earlier, 0, 0, 0, 0, 0) == -ESRCH;
        if (is_gone && atomic_compare_exchange_strong(&state->newcomers[i], &earlier, pid)) return;
    }
    state->table_overflowed = true;
}

/* The sidecar must be able to read which system call a thread is in, which Yama allows only to ancestors. */
void allow_inspection(void) { kernel_call(SYS_prctl, PR_SET_PTRACER, (long)PR_SET_PTRACER_ANY, 0, 0, 0, 0); }
