/* Sends a program that this library cannot serve through the launcher, which finds it another way. */
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

struct start {
    const char *program;
    bool searches; /* the PATH */
    char *const *arguments, *const *environment;
    pid_t *child; /* NULL for an exec */
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static __typeof__(execve) *real_execve, *real_execvpe;

/* In advance, because the dynamic linker must not be entered after vfork. */
__attribute__((constructor)) static void find_real_functions(void) {
    real_execve = REAL(execve);
    real_execvpe = REAL(execvpe);
}

static int carry_out(struct start start) {
    if (!real_execvpe) find_real_functions();
    if (!start.child)
        return (start.searches ? real_execvpe : real_execve)(start.program, start.arguments,
                                                             start.environment);
    return (start.searches ? REAL(posix_spawnp) : REAL(posix_spawn))(
        start.child, start.program, start.actions, start.attributes, start.arguments, start.environment);
}

static const char *value_in(char *const *environment, const char *name_and_sign) {
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name_and_sign, strlen(name_and_sign)) == 0)
            return *environment + strlen(name_and_sign);
    return NULL;
}

static bool needs_launcher(const struct start *start, char path[PATH_MAX]) {
    enum program_kind preloaded = kind_preloaded(value_in(start->environment, "LD_PRELOAD="));
    if (!state->launcher[0] || !value_in(start->environment, STATE_VARIABLE "=") || !start->arguments)
        return false;
    if (!find_program(start->program, start->searches, path) || strcmp(path, state->launcher) == 0)
        return false;
    enum program_kind kind = kind_of_program(path);
    bool loads_library = kind == PROGRAM_GLIBC || kind == PROGRAM_MUSL;
    return loads_library ? preloaded != PROGRAM_OTHER && preloaded != kind
                         : kind == PROGRAM_STATIC || kind == PROGRAM_GO;
}

static int start_program(struct start start) {
    char path[PATH_MAX];
    if (will_be_frozen() && find_program(start.program, start.searches, path))
        list_use(snapshot_path, USE_LOOKED_AT, path);
    if (!stepping()) return carry_out(start);
    if (!start.child && !find_process(own_pid())) announce_process(own_pid());
    if (!needs_launcher(&start, path)) return carry_out(start);
    /* To the launcher, this name would mean the launcher. */
    ssize_t length = strcmp(path, "/proc/self/exe") ? -1 : readlink("/proc/self/exe", path, PATH_MAX - 1);
    if (length > 0) path[length] = 0;
    size_t count = 0;
    while (start.arguments[count]) count++;
    char *arguments[count + 4];
    memcpy(arguments, (char *[]){state->launcher, "--file", path}, 3 * sizeof *arguments);
    memcpy(arguments + 3, start.arguments, (count + 1) * sizeof *arguments);
    start.program = state->launcher;
    start.arguments = arguments;
    return carry_out(start);
}

static int spawn(struct start start, pid_t *result) {
    pid_t child;
    start.child = &child;
    int error = start_program(start);
    if (!error && stepping()) announce_process(child);
    if (!error && result) *result = child;
    return error;
}

EXPORT int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[],
                       char *const environment[]) {
    return spawn((struct start){path, false, arguments, environment, NULL, actions, attributes}, child);
}

EXPORT int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const arguments[],
                        char *const environment[]) {
    return spawn((struct start){name, true, arguments, environment, NULL, actions, attributes}, child);
}

EXPORT int execve(const char *path, char *const arguments[], char *const environment[]) {
    return start_program((struct start){path, false, arguments, environment, NULL, NULL, NULL});
}

EXPORT int execvpe(const char *name, char *const arguments[], char *const environment[]) {
    return start_program((struct start){name, true, arguments, environment, NULL, NULL, NULL});
}

EXPORT int execv(const char *path, char *const arguments[]) { return execve(path, arguments, environ); }

EXPORT int execvp(const char *name, char *const arguments[]) { return execvpe(name, arguments, environ); }

static int exec_list(__typeof__(execve) *exec, const char *program, const char *first, va_list rest,
                     bool has_environment) {
    va_list copy;
    va_copy(copy, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(copy, const char *)) count++;
    va_end(copy);
    char *arguments[count];
    arguments[0] = (char *)first;
    for (size_t i = 1; i < count; i++) arguments[i] = va_arg(rest, char *);
    return exec(program, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                               \
    EXPORT int name(const char *program, const char *first, ...) {           \
        va_list rest;                                                        \
        va_start(rest, first);                                               \
        int result = exec_list(exec, program, first, rest, has_environment); \
        va_end(rest);                                                        \
        return result;                                                       \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)
