/* Tells whether the server is really under the clock, and if not, why. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sidecar.h"

static const char *problem_with_program(int pid) {
    static const char *const problems[] = {[PROGRAM_STATIC] = "static",
                                           [PROGRAM_GO] = "go",
                                           [PROGRAM_32_BIT] = "32-bit",
                                           [PROGRAM_SETUID] = "setuid"};
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    return problems[kind_of_program(path)];
}

static const char *why_not_loaded(int pid) {
    bool kept = proc_file_contains(pid, "environ", STATE_VARIABLE "=") &&
                proc_file_contains(pid, "environ", "LD_PRELOAD=");
    const char *problem = problem_with_program(pid);
    bool needs_tracer = problem && (!strcmp(problem, "static") || !strcmp(problem, "go"));
    if (problem && (kept || !needs_tracer)) return problem;
    return kept ? "not-loaded" : "environment";
}

static bool is_tracer(int pid) {
    char name[32];
    return read_proc(pid, "comm", name, sizeof name) > 0 && strcmp(name, TRACER_NAME "\n") == 0;
}

static bool is_traced(int pid) {
    char status[1024];
    read_proc(pid, "status", status, sizeof status);
    const char *tracer = strstr(status, "\nTracerPid:\t");
    return tracer && !state->filter_refused && is_tracer(atoi(tracer + strlen("\nTracerPid:\t")));
}

/* The table of processes cannot say: an entry outlives an exec into a program without the library. */
static bool has_library(int pid) {
    int maps = open_proc("/proc/%d/maps", pid);
    if (maps >= 0) {
        close(maps);
        return proc_file_contains(pid, "maps", strrchr(state_path, '/'));
    }
    for (int i = 0; i < USED(processes); i++)
        if (state->processes[i].pid == pid) return true;
    return false;
}

static bool is_stepped(int pid) { return has_library(pid) || is_traced(pid); }

static const char *why_bypassed(int pid, const char *with_library) {
    const char *problem = problem_with_program(pid);
    bool is_untraced_go = problem && !strcmp(problem, "go") && !is_traced(pid);
    return is_stepped(pid) && !is_untraced_go ? with_library : why_not_loaded(pid);
}

bool has_children(int pid) {
    char name[64], children[16];
    snprintf(name, sizeof name, "task/%d/children", pid);
    return read_proc(pid, name, children, sizeof children) > 0;
}

bool is_outside_wrapper(int pid) { return has_children(pid) && !is_stepped(pid); }

const char *why_unstepped(int pid) { return why_bypassed(pid, "unstepped"); }

static uint64_t listener_inode;

static void keep_inode(const struct endpoints *ends, const struct socket_facts *facts) {
    (void)ends;
    listener_inode = facts->inode;
}

static bool holds_listener(int pid) {
    char path[64], wanted[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    snprintf(wanted, sizeof wanted, "socket:[%llu]", (unsigned long long)listener_inode);
    DIR *folder = opendir(path);
    if (!folder) return false;
    bool found = false;
    for (struct dirent *entry; !found && (entry = readdir(folder));) {
        char target[64] = {0};
        found = readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
                !strcmp(target, wanted);
    }
    closedir(folder);
    return found;
}

static int find_listener(void) {
    DIR *folder = opendir("/proc");
    int found = 0;
    for (struct dirent *entry; !found && (entry = readdir(folder));) {
        int pid = atoi(entry->d_name);
        if (pid && holds_listener(pid)) found = pid;
    }
    closedir(folder);
    return found;
}

const char *reach_problem(int *pid) {
    for (int i = 0; (*pid = watched_pid(i)); i++)
        if (!is_stepped(*pid) && !has_children(*pid)) return why_not_loaded(*pid);

    int port = (int)state->settings.game_port;
    if (server_listens_on(port)) return NULL;
    listener_inode = 0;
    list_tcp(port, SOCKET_LISTENING, keep_inode);
    if (!listener_inode) return watched_pid(0) ? NULL : "not-loaded";
    /* Something listens on the game port, and did not ask through the library. */
    *pid = find_listener();
    if (!*pid) return "not-loaded";
    return why_bypassed(*pid, "raw-calls");
}
