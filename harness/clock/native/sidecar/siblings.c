/* Finds server processes that were started beside the sidecar but have not loaded the library yet.
 * Without this, time could move while the second of two processes is still being loaded. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sidecar.h"

/* A sibling that stays busy this long without our environment is some other program. */
#define LONGEST_START (250 * MILLISECOND)

/* Start-up costs a few milliseconds of CPU at most, so one that has used more is not about to join. */
static bool is_young_and_awake(int pid) {
    char text[1024];
    if (read_proc(pid, "schedstat", text, sizeof text) > 0 && atoll(text) > 20 * MILLISECOND) return false;
    read_proc(pid, "stat", text, sizeof text);
    const char *after_name = strrchr(text, ')');
    return after_name && (after_name[2] == 'R' || after_name[2] == 'D');
}

static bool has_starting_child(int tid) {
    char list[8192], setting[4200];
    int fd = open_proc("/proc/%d/task/%d/children", getppid(), tid);
    read_text(fd, list, sizeof list);
    close(fd);
    snprintf(setting, sizeof setting, "%s=%s", STATE_VARIABLE, state_path);
    bool starting = false;
    char *rest = list;
    for (int pid; (pid = (int)strtol(rest, &rest, 10)) > 0;) {
        if (pid == getpid() || is_watched(pid)) continue;
        bool awake = is_young_and_awake(pid);
        bool ours = proc_file_contains(pid, "environ", setting);
        if (ours) watch_process(pid);
        starting |= awake || ours;
    }
    return starting;
}

bool siblings_are_starting(void) {
    static nanos first_look;
    if (!first_look) first_look = real_now();
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", getppid());
    DIR *folder = opendir(path);
    if (!folder) return false;
    bool starting = false;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (atoi(entry->d_name)) starting |= has_starting_child(atoi(entry->d_name));
    closedir(folder);
    return starting && real_now() - first_look < LONGEST_START;
}
