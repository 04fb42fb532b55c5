/* A copy goes by its template's pid: runtimes take a new one for a fork, and pid files hold the old one. */
#include <unistd.h>

#include "library.h"

int known_pid(int pid) {
    struct snapshot *snapshot = own_snapshot();
    for (int i = 0; snapshot && pid && i < at_most(snapshot->count, MAX_FROZEN); i++)
        if (snapshot->processes[i].copy == pid || snapshot->processes[i].proxy == pid)
            return snapshot->processes[i].pid;
    return pid;
}

int true_pid(int pid) {
    const struct frozen *process = find_frozen(own_snapshot(), pid);
    return process && process->copy ? process->copy : pid;
}

int true_child(int pid) {
    const struct frozen *process = find_frozen(own_snapshot(), pid);
    return process && process->proxy ? process->proxy : pid;
}

int true_tid(int pid, int tid) {
    const struct frozen *process = find_frozen(own_snapshot(), pid);
    return process && process->copy ? copy_tid_of(process, tid) : tid;
}

EXPORT pid_t getppid(void) {
    const struct frozen *process = find_frozen(own_snapshot(), known_pid(own_pid()));
    return process ? process->parent : known_pid(own_parent());
}

EXPORT int kill(pid_t pid, int signal) { return (int)syscall(SYS_kill, (long)pid, (long)signal); }

EXPORT int tgkill(pid_t pid, pid_t tid, int signal) {
    return (int)syscall(SYS_tgkill, (long)pid, (long)tid, (long)signal);
}

EXPORT int sigqueue(pid_t pid, int signal, union sigval value) {
    return REAL(sigqueue)(true_pid(pid), signal, value);
}

static __typeof__(pthread_kill) *real_pthread_kill;

/* In advance, because it is called in signal handlers. */
__attribute__((constructor)) static void find_real_function(void) { real_pthread_kill = REAL(pthread_kill); }

EXPORT int pthread_kill(pthread_t thread, int signal) {
    if (!real_pthread_kill) find_real_function();
    int tid = tid_of_revived(thread);
    return tid ? (int)-kernel_call(SYS_tgkill, own_pid(), tid, signal, 0, 0, 0) : real_pthread_kill(thread, signal);
}

#ifndef __GLIBC__
/* musl's own would use the old tid. */
EXPORT int raise(int signal) { return (int)syscall(SYS_tgkill, (long)own_pid(), (long)own_tid(), (long)signal); }
#endif
