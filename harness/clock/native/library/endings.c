/* Passes on the status of each process that exits, and of each child that its parent collects. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "coverage.h"
#include "library.h"

static __typeof__(_exit) *real_exit_at_once;
static __typeof__(waitpid) *real_waitpid;
static __typeof__(wait4) *real_wait4;
static __typeof__(waitid) *real_waitid;

static int exit_status(int code) { return (code & 0xff) << 8; }

/* Helpers come and go. Until some process listens, any that fails may be the game. */
static bool may_be_game(int code) {
    return is_member(own_pid()) || (code && !USED(members) && find_process(own_pid()));
}

static void note_exit(int code, void *unused) {
    (void)unused;
    if (!stepping()) return;
    if (may_be_game(code)) write_stack_at_exit(code & 0xff);
    note_status(own_pid(), exit_status(code));
}

#ifdef __GLIBC__
#pragma weak on_exit /* so that musl's loader accepts this library too: see start.c */

__attribute__((constructor)) static void watch_exit(void) {
    if (on_exit) on_exit(note_exit, NULL);
}
#else
/* musl tells a handler no status, and what `main` returns does not pass through our exit(). */
typedef int main_function(int, char **, char **);
static main_function *real_main;
static int exit_code;

static int run_main(int count, char **arguments, char **environment) {
    return exit_code = real_main(count, arguments, environment);
}

EXPORT int __libc_start_main(main_function *given, int count, char **arguments, void *init, void *fini,
                             void *loader_fini) {
    real_main = given;
    return REAL(__libc_start_main)(run_main, count, arguments, init, fini, loader_fini);
}

EXPORT void exit(int code) {
    REAL(exit)(exit_code = code);
    __builtin_unreachable();
}

__attribute__((destructor)) static void watch_exit(void) { note_exit(exit_code, NULL); }
#endif

/* In advance, because these are called in signal handlers and after vfork. */
__attribute__((constructor)) static void find_real_functions(void) {
    real_exit_at_once = REAL(_exit);
    real_waitpid = REAL(waitpid);
    real_wait4 = REAL(wait4);
    real_waitid = REAL(waitid);
}

EXPORT void _exit(int code) {
    if (!real_waitid) find_real_functions();
    save_coverage();
    note_exit(code, NULL);
    real_exit_at_once(code);
    __builtin_unreachable();
}

EXPORT void _Exit(int code) { _exit(code); }

static pid_t collected(pid_t child, const int *status, int *wanted) {
    if (child > 0 && stepping()) note_status(child, *status);
    if (child > 0 && wanted) *wanted = *status;
    return known_pid(child);
}

/* A wait that began before the freeze goes on in the copy, whose child has another pid. */
#define WAIT_FOR(which, call)                                         \
    ({                                                                \
        int result_, child;                                           \
        do child = true_child((int)(which)), result_ = (call);        \
        while (result_ < 0 && child != true_child((int)(which)));     \
        result_;                                                      \
    })

EXPORT pid_t waitpid(pid_t which, int *wanted, int options) {
    int status;
    if (!real_waitid) find_real_functions();
    return collected(WAIT_FOR(which, real_waitpid(child, &status, options)), &status, wanted);
}

EXPORT pid_t wait4(pid_t which, int *wanted, int options, struct rusage *usage) {
    int status;
    if (!real_waitid) find_real_functions();
    return collected(WAIT_FOR(which, real_wait4(child, &status, options, usage)), &status, wanted);
}

EXPORT pid_t wait(int *wanted) { return waitpid(-1, wanted, 0); }

EXPORT pid_t wait3(int *wanted, int options, struct rusage *usage) {
    return wait4(-1, wanted, options, usage);
}

EXPORT int waitid(idtype_t kind, id_t which, siginfo_t *info, int options) {
    if (!real_waitid) find_real_functions();
    int result = WAIT_FOR(which, real_waitid(kind, kind == P_PID ? (id_t)child : which, info, options));
    if (result < 0 || !info || !info->si_pid || !stepping()) return result;
    if (info->si_code == CLD_EXITED) note_status(info->si_pid, exit_status(info->si_status));
    if (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED)
        note_status(info->si_pid, info->si_status);
    info->si_pid = known_pid(info->si_pid);
    return result;
}
