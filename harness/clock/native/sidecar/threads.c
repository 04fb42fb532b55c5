/* Whether one thread is asleep, and whether it has run since the last look. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "sidecar.h"

#define LONGEST_DOUBT SECOND
#define FUSE_MAGIC 0x65735546
#define FUSE_CHANNEL "request_wait_answer"

bool open_thread(struct thread *thread, int pid, int tid) {
    *thread = (struct thread){.tid = tid, .switches = -1};
    thread->status_fd = open_proc("/proc/%d/task/%d/status", pid, tid);
    if (thread->status_fd < 0 && errno != ENOENT && errno != ESRCH) state->table_overflowed = true;
    if (thread->status_fd < 0) return false;
    thread->children_fd = open_proc("/proc/%d/task/%d/children", pid, tid);
    return true;
}

void close_thread(struct thread *thread) {
    close(thread->status_fd);
    close(thread->children_fd);
}

static const char *field(const char *status, const char *name) {
    const char *found = strstr(status, name);
    return found ? found + strlen(name) : "";
}

static bool may_inspect(int pid) {
    char path[64], target[1];
    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    return readlink(path, target, sizeof target) >= 0;
}

static bool is_on_fuse(const char *path) {
    struct statfs system;
    return statfs(path, &system) == 0 && system.f_type == FUSE_MAGIC;
}

/* A wait for a file of a FUSE file system shows as an ordinary sleep. A rootless container has one as its
 * root, and a virtual machine for its shared folders. */
static bool files_are_on_fuse(void) {
    static int found = -1;
    if (found < 0) found = is_on_fuse("/") || is_on_fuse(".") || is_on_fuse("/proc/self/exe");
    return found;
}

/* A thread shows as sleeping a moment before it checks for work, and can be preempted in that moment.
 * The kernel names a wait channel only once the thread has really left the run queue. */
static bool may_have_work(struct thread *thread, int pid) {
    char channel[sizeof FUSE_CHANNEL];
    if (read_proc(thread->tid, "wchan", channel, sizeof channel) <= 0) return false;
    if (strcmp(channel, FUSE_CHANNEL) == 0) return true;
    bool unnamed = channel[0] == '0';
    if (!unnamed || !may_inspect(pid)) return false;
    /* Some kernels never name one. */
    if (!thread->doubted_since) thread->doubted_since = real_now();
    return real_now() - thread->doubted_since < LONGEST_DOUBT;
}

/* A child that has ended stays listed until its parent collects it, which some parents never do. */
static bool has_ended(int pid) {
    char status[4096];
    if (read_proc(pid, "status", status, sizeof status) <= 0) return true;
    return *field(status, "\nState:\t") == 'Z' && atoi(field(status, "\nThreads:\t")) <= 1;
}

static void watch_children(const struct thread *thread) {
    static char list[8192];
    read_text(thread->children_fd, list, sizeof list);
    char *rest = list;
    for (long pid; (pid = strtol(rest, &rest, 10)) > 0;)
        if (!is_watched((int)pid) && !has_ended((int)pid)) watch_process((int)pid);
}

enum thread_state look_at_thread(struct thread *thread, int pid, int *threads_in_process) {
    static char status[16384];
    if (read_text(thread->status_fd, status, sizeof status) <= 0) return THREAD_ENDED;
    const char *rest = field(status, "\nState:\t");
    char letter = *rest;
    if (letter == 'R') {
        thread->doubted_since = 0;
        return THREAD_RUNNING;
    }
    rest = field(rest, "\nThreads:\t");
    *threads_in_process = atoi(rest);
    /* A main thread that has exited stays listed for as long as the others live. */
    if (letter == 'X' || (letter == 'Z' && *threads_in_process <= 1)) return THREAD_ENDED;
    if (letter != 'S' && letter != 'Z') return THREAD_STUCK;

    rest = field(rest, "\nvoluntary_ctxt_switches:\t");
    long preempted = atol(field(rest, "\nnonvoluntary_ctxt_switches:\t")), switches = atol(rest) + preempted;
    if (switches == thread->switches) return THREAD_ASLEEP;
    bool doubtful = preempted != thread->proven_preempted || files_are_on_fuse();
    if (letter == 'S' && doubtful && may_have_work(thread, pid)) return THREAD_RUNNING;
    thread->proven_preempted = preempted;
    thread->doubted_since = 0;
    thread->switches = switches;
    watch_children(thread);
    return THREAD_HAS_RUN;
}
