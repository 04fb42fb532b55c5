/* Has the threads of a server that hangs write their stacks: those that run or are stopped, or else all. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../common/stacks.h"
#include "sidecar.h"

#define PATIENCE (3 * SECOND)
/* What all the samples of a running thread share is the loop. */
enum { SAMPLES = 24, MOST_THREADS = 64 };

static int file;
static nanos deadline;

static bool has_wake_signal(const char *status, const char *set) {
    const char *found = strstr(status, set);
    return found && strtoull(found + strlen(set), NULL, 16) >> (WAKE_SIGNAL - 1) & 1;
}

static bool has_answered(off_t since) {
    char last[sizeof STACK_END] = "";
    off_t size = lseek(file, 0, SEEK_END), start = size - (off_t)strlen(STACK_END);
    return size > since && pread(file, last, strlen(STACK_END), start) > 0 && strcmp(last, STACK_END) == 0;
}

static void ask(int pid, int tid, int request) {
    siginfo_t info = {.si_signo = WAKE_SIGNAL, .si_code = SI_QUEUE};
    info.si_value.sival_int = request;
    off_t size = lseek(file, 0, SEEK_END);
    if (real_now() >= deadline || syscall(SYS_rt_tgsigqueueinfo, pid, tid, WAKE_SIGNAL, &info) < 0) return;
    if (request == STACK_OF_STOPPED) kill(pid, SIGCONT); /* It stops again before it leaves the handler. */
    do usleep(500);
    while (!has_answered(size) && real_now() < deadline);
}

/* `wanted` is the letter of a state. A thread that cannot take the signal is left alone. */
static int ask_threads(int pid, char wanted, int request) {
    static char status[16384];
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *folder = opendir(path);
    int asked = 0, most = request == STACK_OF_STOPPED ? 1 : MOST_THREADS;
    for (struct dirent *entry; folder && asked < most && (entry = readdir(folder));) {
        int tid = atoi(entry->d_name);
        const char *line = tid && read_proc(tid, "status", status, sizeof status) > 0 ? strstr(status, "\nState:\t") : NULL;
        if (!line || line[strlen("\nState:\t")] != wanted) continue;
        if (!has_wake_signal(status, "\nSigCgt:\t") || has_wake_signal(status, "\nSigBlk:\t")) continue;
        for (int i = 0; i < (request == STACK_OF_RUNNING ? SAMPLES : 1); i++) ask(pid, tid, request);
        asked++;
    }
    if (folder) closedir(folder);
    return asked;
}

static bool ask_processes(char wanted, int request) {
    int asked = 0;
    for (int i = 0, pid; (pid = watched_pid(i)); i++)
        if (find_process(pid) && proc_file_contains(pid, "maps", "libsteppedclock"))
            asked += ask_threads(pid, wanted, request);
    return asked;
}

void collect_stacks(void) {
    char path[PATH_MAX + sizeof STACKS_SUFFIX];
    snprintf(path, sizeof path, "%s" STACKS_SUFFIX, state_path);
    if ((file = open(path, O_RDONLY | O_CREAT, 0666)) < 0) return;
    deadline = real_now() + PATIENCE;
    if (!ask_processes('R', STACK_OF_RUNNING) && !ask_processes('T', STACK_OF_STOPPED))
        ask_processes('S', STACK_OF_WAITING);
    close(file);
}
