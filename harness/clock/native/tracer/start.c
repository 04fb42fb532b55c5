/* Starts the tracer as a process apart, so that the program keeps its pid, its parent and its signals. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tracer.h"

#define OPTIONS                                                                               \
    (PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL | \
     PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK)

/* Counted apart from the children that load the library, whose streams must not depend on these. */
static uint64_t own_random_key(void) {
    struct process *origin = find_process(getpid());
    if (!origin) origin = find_process(getppid());
    return origin ? derive_key(origin->random_key, -(uint64_t)++origin->traced_children) : first_key();
}

/* The reader of a pipe would wait for our copy to close. */
static void close_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && atoi(entry->d_name) != dirfd(folder)) close(atoi(entry->d_name));
    if (folder) closedir(folder);
}

static _Noreturn void become_tracer(int pid, uint64_t random_key, int news) {
    /* It ends with the last of its tracees, and no signal meant for them may end it sooner. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_NAME, TRACER_NAME);
    if (ptrace(PTRACE_SEIZE, pid, 0L, (long)OPTIONS) < 0 || write(news, "", 1) != 1) _exit(0);
    close_files();
    trace(pid, random_key);
}

void start_tracer(void) {
    int pid = getpid(), news[2];
    uint64_t random_key = own_random_key();
    if (pipe2(news, O_CLOEXEC) < 0) return;
    allow_inspection();
    int middle = fork();
    if (middle == 0) {
        int tracer = fork();
        if (tracer == 0) become_tracer(pid, random_key, news[1]);
        if (tracer > 0)
            announce_process(tracer); /* before it is an orphan, which the sidecar would not find */
        _exit(0);
    }
    close(news[1]);
    if (middle > 0) waitpid(middle, NULL, 0);
    if (read(news[0], &(char){0}, 1) == 1 && !install_filter()) state->filter_refused = true;
}
