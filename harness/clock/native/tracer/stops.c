/* The tracer's loop: it handles each stop of a thread, and each timer that the sidecar says is due. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tracer.h"

#define CALL_STOP (SIGTRAP | 0x80)

/* What other threads reported while we waited for one. */
static struct report { int tid, status; } * backlog;
static size_t backlog_size, backlog_taken;

int await_stop(int tid) {
    for (int found, status; (found = waitpid(-1, &status, __WALL)) > 0;) {
        bool is_ours = found == tid, is_stop = WIFSTOPPED(status) && status >> 16 != PTRACE_EVENT_EXEC;
        if (is_ours && is_stop) return status;
        if (!(backlog = realloc(backlog, (backlog_size + 1) * sizeof *backlog))) abort();
        backlog[backlog_size++] = (struct report){found, status};
        if (is_ours) break;
    }
    return -1;
}

static int next_report(int *status) {
    if (backlog_taken < backlog_size) {
        *status = backlog[backlog_taken].status;
        return backlog[backlog_taken++].tid;
    }
    backlog_size = backlog_taken = 0;
    return waitpid(-1, status, __WALL | WNOHANG);
}

static void resume(struct tracee *tracee, int signal) {
    bool is_held = tracee->timer && tracee->timer->held;
    if (!is_held) ptrace(tracee->ending ? PTRACE_SYSCALL : PTRACE_CONT, tracee->tid, 0L, (long)signal);
    if (tracee->timer) ring_bell();
}

static void begin_call(struct tracee *tracee) {
    long previous = tracee->number;
    read_call(tracee);
    /* A signal's handler ends with a call that stops too, so a wait that follows it is a new one. */
    if (tracee->number != previous) tracee->restarts = false;
    if (tracee->process->has_library) return;
    (void)(begin_reading_call(tracee) || begin_waiting_call(tracee) || begin_transfer(tracee) ||
           begin_socket_call(tracee) || begin_timer_call(tracee));
}

static void end_call(struct tracee *tracee) {
    call_ending *ending = tracee->ending;
    tracee->ending = NULL;
    long result = ptrace(PTRACE_PEEKUSER, tracee->tid, offsetof(struct user_regs_struct, rax), 0L);
    if (!ending) return;
    tracee->registers.rax = (unsigned long)ending(tracee, result);
    /* The program counts on finding its arguments unchanged. */
    ptrace(PTRACE_SETREGS, tracee->tid, 0L, &tracee->registers);
}

static int tid_in_event(const struct tracee *tracee) {
    unsigned long tid = 0;
    ptrace(PTRACE_GETEVENTMSG, tracee->tid, 0L, &tid);
    return (int)tid;
}

static void on_exec(struct tracee *tracee) {
    /* A thread that execs takes over its leader's id. */
    struct tracee *former = find_tracee(tid_in_event(tracee));
    if (former && former != tracee) forget_tracee(former);
    begin_program(tracee);
}

static void on_stop(struct tracee *tracee, int status) {
    int event = status >> 16, signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
        ptrace(PTRACE_LISTEN, tracee->tid, 0L, 0L); /* it stays stopped, as it would without us */
        return;
    }
    /* Not a new process: after vfork, its parent cannot fall asleep until it has run. */
    if (!tracee->has_started && tracee->tid != tracee->process->pid) hold_for_cpu(tracee, false);
    tracee->has_started = true;
    if (signal == CALL_STOP)
        end_call(tracee);
    else if (event == PTRACE_EVENT_SECCOMP)
        begin_call(tracee);
    else if (event == PTRACE_EVENT_EXEC)
        on_exec(tracee);
    else if (event && event != PTRACE_EVENT_STOP)
        tracee_of(tid_in_event(tracee)); /* now, while the new one's parent is sure to be there */
    resume(tracee, event || signal == CALL_STOP ? 0 : signal);
}

static void on_end(struct tracee *tracee, int status) {
    if (tracee->tid == tracee->process->pid) note_status(tracee->tid, status);
    forget_tracee(tracee);
}

static void on_due(struct tracee *tracee) {
    if (!tracee || !tracee->timer) return;
    if (!tracee->timer->held) {
        ptrace(PTRACE_INTERRUPT, tracee->tid, 0L, 0L);
        return;
    }
    drop_timer(tracee);
    resume(tracee, 0);
}

void trace(int pid, uint64_t random_key) {
    struct tracee *first = tracee_of(pid);
    if (!first) _exit(0);
    first->has_started = true;
    first->process->random_key = random_key;
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    sigaddset(&news, WAKE_SIGNAL);
    for (siginfo_t info;;) {
        int tid, status;
        while ((tid = next_report(&status)) > 0) {
            struct tracee *tracee = WIFSTOPPED(status) ? tracee_of(tid) : find_tracee(tid);
            if (tracee && WIFSTOPPED(status))
                on_stop(tracee, status);
            else if (tracee)
                on_end(tracee, status);
        }
        if (tid < 0) _exit(0);
        if (sigwaitinfo(&news, &info) == WAKE_SIGNAL) on_due(find_tracee(info.si_value.sival_int));
    }
}
