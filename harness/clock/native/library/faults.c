/* Stands unseen in front of the server's own action for each signal that means a crash.
 *
 * The handler writes the stack, puts the server's action back and sends the signal again. So the kernel itself
 * kills the process, or runs the server's handler, as it would have. We stay away until the server next sets
 * that action, so a runtime that faults on purpose pays once. */
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "coverage.h"
#include "library.h"

static struct sigaction servers_actions[32];
static bool is_watching, is_under_valgrind;
static char spare_stack[1 << 20]; /* for when the main thread has used up its own */

/* Found in advance, because these are called in signal handlers and after vfork. */
typedef void (*signal_handler)(int);
static __typeof__(sigaction) *found_sigaction;
static signal_handler (*real_signal)(int, signal_handler), (*real_sysv_signal)(int, signal_handler);

__attribute__((constructor)) static void find_real_functions(void) {
    real_signal = REAL(signal);
    real_sysv_signal = (__typeof__(real_sysv_signal))find_real("__sysv_signal");
    found_sigaction = REAL(sigaction);
}

int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (!found_sigaction) found_sigaction = REAL(sigaction);
    return found_sigaction(number, action, old);
}

signal_handler servers_handler(int number) { return servers_actions[number].sa_handler; }

static void on_fault(int number, siginfo_t *info, void *frame) {
    int saved_errno = errno;
    write_stack_at_fault(info, frame, servers_handler(number) != SIG_DFL);
    save_coverage();
    /* If its parent ignores SIGCHLD, nobody will get its status. On the real clock there is no state. */
    if (state && servers_handler(number) == SIG_DFL) note_status(own_pid(), number);
    real_sigaction(number, &servers_actions[number], NULL);
    /* Without us, a handler that asks for a spare stack would have none. */
    stack_t *on_return = &((ucontext_t *)frame)->uc_stack;
    if (on_return->ss_sp == spare_stack && servers_actions[number].sa_flags & SA_ONSTACK)
        on_return->ss_flags = SS_DISABLE;
    if (kernel_call(SYS_rt_tgsigqueueinfo, own_pid(), own_tid(), number, (long)info, 0, 0) < 0)
        kernel_call(SYS_tgkill, own_pid(), own_tid(), number, 0, 0, 0);
    errno = saved_errno;
}

static void step_aside(int number) {
    struct sigaction present;
    if (!is_watching || !is_crash(number) || real_sigaction(number, NULL, &present) < 0) return;
    if (present.sa_sigaction == on_fault) real_sigaction(number, &servers_actions[number], NULL);
}

static void step_in(int number) {
    struct sigaction present, ours = {.sa_sigaction = on_fault};
    /* valgrind prints the stack of a fault itself, and would take one that is sent again for its own. */
    if (is_under_valgrind && number != SIGABRT) return;
    if (!is_watching || !is_crash(number) || !has_own_memory()) return;
    if (real_sigaction(number, NULL, &present) < 0 || present.sa_sigaction == on_fault) return;
    servers_actions[number] = present;
    if (present.sa_handler == SIG_IGN) return; /* which a program that it starts inherits */
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK | (present.sa_flags & SA_RESTART);
    sigfillset(&ours.sa_mask);
    real_sigaction(number, &ours, NULL);
}

void watch_faults(void) {
    stack_t present;
    is_under_valgrind = strstr(getenv("LD_PRELOAD") ?: "", "vgpreload");
    load_unwinder();
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    is_watching = true;
    for (int number = 1; number < 32; number++) step_in(number);
}

#define UNSEEN(number, call)             \
    ({                                   \
        step_aside(number);              \
        __auto_type result_ = (call);    \
        step_in(number);                 \
        result_;                         \
    })

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    return UNSEEN(number, real_sigaction(number, action, old));
}

EXPORT signal_handler signal(int number, signal_handler handler) {
    if (!real_signal) find_real_functions();
    return UNSEEN(number, real_signal(number, handler));
}

/* What signal() is to a program that was compiled as strict C. */
EXPORT signal_handler __sysv_signal(int number, signal_handler handler) {
    if (!real_signal) find_real_functions();
    return UNSEEN(number, real_sysv_signal(number, handler));
}
