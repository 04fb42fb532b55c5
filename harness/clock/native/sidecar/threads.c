/* Whether one thread is asleep, and whether it has run since the last look.
 *
 * The state "S" proves nothing: a thread sets it before it checks for work, and may then find some and go on,
 * or be preempted. Its "syscall" file is proof, as the kernel fills that in only for a thread that has left
 * both its CPU and the run queue. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sidecar.h"

#define LONGEST_DOUBT SECOND
#define FUSE_MAGIC 0x65735546
#define FUSE_CHANNEL "request_wait_answer"
enum { LOOKS_UNTIL_QUIET = 8, CALL_SIZE = 256, STATUS_SIZE = 16384, FIELDS_FROM_STATE_TO_THREADS = 17 };

/* A kernel that keeps no such counts has no file, or one of zeros. */
static bool kernel_counts_arrivals(void) {
    static int counts = -1;
    char text[128];
    if (counts < 0)
        counts = read_proc(getpid(), "schedstat", text, sizeof text) > 0 && strcmp(text, "0 0 0\n");
    return counts;
}

bool open_thread(struct thread *thread, int pid, int tid) {
    *thread = (struct thread){.pid = pid, .tid = tid};
    const char *names[] = {kernel_counts_arrivals() ? "schedstat" : "status", "stat", "syscall", "wchan",
                           "children"};
    int *fds[] = {&thread->usage_fd, &thread->stat_fd, &thread->call_fd, &thread->channel_fd,
                  &thread->children_fd};
    for (size_t i = 0; i < sizeof fds / sizeof *fds; i++) {
        *fds[i] = open_proc("/proc/%d/task/%d/%s", pid, tid, names[i]);
        if (*fds[i] < 0 && (errno == EMFILE || errno == ENFILE)) state->table_overflowed = true;
    }
    if (thread->usage_fd >= 0 && thread->stat_fd >= 0) return true;
    close_thread(thread);
    return false;
}

void close_thread(struct thread *thread) {
    close(thread->usage_fd);
    close(thread->stat_fd);
    close(thread->call_fd);
    close(thread->channel_fd);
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

static bool waits_for_fuse(const struct thread *thread) {
    char channel[sizeof FUSE_CHANNEL];
    return files_are_on_fuse() && read_text(thread->channel_fd, channel, sizeof channel) > 0 &&
           strcmp(channel, FUSE_CHANNEL) == 0;
}

static long departures_in(const char *status) {
    return atol(field(status, "\nvoluntary_ctxt_switches:\t")) +
           atol(field(status, "\nnonvoluntary_ctxt_switches:\t"));
}

static bool read_usage(const struct thread *thread, struct usage *usage) {
    static char text[STATUS_SIZE];
    if (read_text(thread->usage_fd, text, kernel_counts_arrivals() ? CALL_SIZE : sizeof text) <= 0)
        return false;
    if (kernel_counts_arrivals())
        *usage = (struct usage){atol(text), atol(strrchr(text, ' '))};
    else
        *usage = (struct usage){0, departures_in(text)};
    return true;
}

/* harness/tools/debug/startup/sitecustomize.py gives these names. */
static enum thread_role role_in(const char *stat) {
    if (strstr(stat, "(debugger-own)")) return DEBUGGERS_OWN;
    return strstr(stat, "(debugger-held)") ? HELD_BY_DEBUGGER : GAME_THREAD;
}

/* Its letter, or 0 if it is gone. */
static char read_state(struct thread *thread, int *threads_in_process) {
    char text[1024];
    const char *rest = read_text(thread->stat_fd, text, sizeof text) > 0 ? strrchr(text, ')') : NULL;
    if (!rest) return 0;
    thread->role = role_in(text);
    char letter = rest[2];
    rest++;
    for (int i = 0; rest && i < FIELDS_FROM_STATE_TO_THREADS; i++) rest = strchr(rest + 1, ' ');
    if (rest) *threads_in_process = atoi(rest);
    return letter;
}

/* For a thread whose "syscall" file we may not read. One that has come to a CPU more often than it has left
 * is still there, and the kernel names a wait channel only for one that has left the run queue. */
static bool seems_awake(struct thread *thread) {
    static char status[STATUS_SIZE];
    struct usage usage;
    if (read_proc(thread->tid, "status", status, sizeof status) <= 0 || !read_usage(thread, &usage))
        return true;
    if (*field(status, "\nState:\t") == 'R' || usage.arrivals > departures_in(status)) return true;
    char channel[2];
    if (thread->is_proven || read_text(thread->channel_fd, channel, sizeof channel) <= 0) return false;
    if (channel[0] != '0' || !may_inspect(thread->pid)) return false;
    /* Some kernels never name one. */
    static bool doubt_was_vain;
    if (!thread->doubted_since) thread->doubted_since = real_now();
    doubt_was_vain |= real_now() - thread->doubted_since >= LONGEST_DOUBT;
    return !doubt_was_vain;
}

static bool is_awake(struct thread *thread, char call[CALL_SIZE]) {
    return read_text(thread->call_fd, call, CALL_SIZE) > 0 ? call[0] == 'r' : seems_awake(thread);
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

/* A process shows as ended a moment before it wakes its parent or tracer. The kernel holds its lock on the
 * list of processes over both, and waitid needs that lock. */
static void let_exits_finish(void) { waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG); }

static enum thread_state prove_asleep(struct thread *thread, bool has_run, int *threads_in_process) {
    char call[CALL_SIZE] = "", letter = read_state(thread, threads_in_process);
    if (!letter || letter == 'Z') let_exits_finish();
    /* A main thread that has exited stays listed for as long as the others live. */
    if (!letter || (letter == 'Z' && *threads_in_process <= 1)) return THREAD_ENDED;
    if (letter == 'R' || letter == 'X') return THREAD_RUNNING;
    if (thread->role == HELD_BY_DEBUGGER) return THREAD_STUCK;
    if (letter == 't' && !is_held_by_tracer(thread->tid)) return has_run ? THREAD_RUNNING : THREAD_STUCK;
    if (letter != 'S' && letter != 'Z' && letter != 't') return THREAD_STUCK;
    if (letter == 'S' && (is_awake(thread, call) || waits_for_fuse(thread))) return THREAD_RUNNING;
    /* The debugger's own waits are real, and none of the game's. */
    check_wait(thread, thread->role == DEBUGGERS_OWN ? "" : call);
    watch_children(thread);
    thread->is_proven = true;
    return THREAD_HAS_RUN;
}

/* Since Linux 5.16 a thread has a wait channel only while it is off the run queue, and not being woken. */
static bool has_sure_channel(const struct thread *thread) {
    static int major, minor;
    struct utsname system;
    if (!major && uname(&system) == 0) sscanf(system.release, "%d.%d", &major, &minor);
    char channel[2];
    return major * 1000 + minor >= 5016 && read_text(thread->channel_fd, channel, sizeof channel) > 0 &&
           channel[0] != '0';
}

/* A thread on its way to another CPU's queue still has its "syscall" file, and only its state tells. */
static bool is_still_asleep(struct thread *thread) {
    char call[CALL_SIZE];
    return has_sure_channel(thread) || (read_state(thread, &(int){0}) != 'R' && !is_awake(thread, call));
}

/* The usage is read before a proof and after a check, so that a thread cannot run between them unseen. */
enum thread_state look_at_thread(struct thread *thread, enum look look, int *threads_in_process) {
    if (look == FIRST_LOOK && thread->is_proven && thread->still_looks > LOOKS_UNTIL_QUIET)
        return THREAD_ASLEEP;
    bool was_woken = look == LAST_LOOK && thread->is_proven && !is_still_asleep(thread);
    struct usage usage = {0};
    bool has_run = !read_usage(thread, &usage) || memcmp(&usage, &thread->usage, sizeof usage) != 0;
    if (thread->still_looks <= LOOKS_UNTIL_QUIET) thread->still_looks++;
    if (has_run || was_woken) {
        thread->still_looks = 0;
        thread->is_proven = false;
        thread->doubted_since = 0;
        thread->usage = usage;
    }
    return thread->is_proven ? THREAD_ASLEEP : prove_asleep(thread, has_run, threads_in_process);
}
