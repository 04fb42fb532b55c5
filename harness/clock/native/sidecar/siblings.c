/* Finds server processes that were started beside the sidecar but have not loaded the library yet.
 * Without this, time could move while the second of two processes is still being loaded. */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sidecar.h"

/* A sibling that stays busy this long without our environment is some other program. */
#define LONGEST_START (2 * SECOND)

/* Start-up costs a few milliseconds of CPU at most, so one that has used more is not about to join. */
static bool is_young_and_awake(int pid) {
    char text[1024];
    if (read_proc(pid, "schedstat", text, sizeof text) > 0 && atoll(text) > 20 * MILLISECOND) return false;
    read_proc(pid, "stat", text, sizeof text);
    const char *after_name = strrchr(text, ')');
    return after_name && (after_name[2] == 'R' || after_name[2] == 'D');
}

static int grandparent(void) {
    char text[1024];
    read_proc(getppid(), "stat", text, sizeof text);
    const char *after_name = strrchr(text, ')');
    return after_name ? atoi(after_name + strlen(") S ")) : 0;
}

static bool is_starting(int pid) {
    char setting[PATH_MAX + 32];
    snprintf(setting, sizeof setting, "%s=%s", STATE_VARIABLE, state_path);
    bool awake = pid != getppid() && is_young_and_awake(pid);
    if (!proc_file_contains(pid, "environ", setting)) return awake;
    watch_process(pid);
    return true;
}

static bool has_starting_descendant(int parent, int generations) {
    char path[64], list[4096];
    snprintf(path, sizeof path, "/proc/%d/task", parent);
    DIR *folder = generations ? opendir(path) : NULL;
    if (!folder) return false;
    bool starting = false;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (!atoi(entry->d_name)) continue;
        snprintf(path, sizeof path, "task/%d/children", atoi(entry->d_name));
        read_proc(parent, path, list, sizeof list);
        char *rest = list;
        for (int pid; (pid = (int)strtol(rest, &rest, 10)) > 0;) {
            if (pid == getpid() || is_watched(pid)) continue;
            starting |= is_starting(pid);
            starting |= has_starting_descendant(pid, generations - 1);
        }
    }
    closedir(folder);
    return starting;
}

/* A shell that supervises gives each process a subshell of its own, so cousins count as well. */
bool siblings_are_starting(void) {
    static nanos first_look;
    if (!first_look) first_look = real_now();
    char children[64], name[64];
    snprintf(name, sizeof name, "task/%d/children", getppid());
    read_proc(getppid(), name, children, sizeof children);
    bool is_only_child = strchr(children, ' ') == strrchr(children, ' ');
    int ancestor = is_only_child ? grandparent() : 0;
    bool starting = ancestor ? has_starting_descendant(ancestor, 2) : has_starting_descendant(getppid(), 1);
    return starting && real_now() - first_look < LONGEST_START;
}
