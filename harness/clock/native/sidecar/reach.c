/* Tells whether the server is really under the clock, and if not, why. */
#include <dirent.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sidecar.h"

static const char *problem_with_program(int fd) {
    Elf64_Ehdr header;
    struct stat status;
    if (pread(fd, &header, sizeof header, 0) != sizeof header || fstat(fd, &status) < 0) return NULL;
    if (header.e_ident[EI_CLASS] != ELFCLASS64) return "32-bit";
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        char loader[256] = {0};
        if (pread(fd, &segment, sizeof segment, (off_t)(header.e_phoff + i * header.e_phentsize)) < 0)
            return NULL;
        if (segment.p_type != PT_INTERP) continue;
        if (pread(fd, loader, sizeof loader - 1, (off_t)segment.p_offset) > 0 && strstr(loader, "musl"))
            return "musl";
        return status.st_mode & (S_ISUID | S_ISGID) ? "setuid" : NULL;
    }
    return "static";
}

static const char *why_not_loaded(int pid) {
    int fd = open_proc("/proc/%d/exe", pid);
    const char *problem = problem_with_program(fd);
    close(fd);
    if (problem) return problem;
    bool kept = proc_file_contains(pid, "environ", STATE_VARIABLE "=") &&
                proc_file_contains(pid, "environ", "LD_PRELOAD=");
    return kept ? "not-loaded" : "environment";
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

static bool is_launcher(int pid) {
    char name[64], children[16];
    snprintf(name, sizeof name, "task/%d/children", pid);
    return read_proc(pid, name, children, sizeof children) > 0;
}

bool is_outside_launcher(int pid) { return is_launcher(pid) && !has_library(pid); }

const char *why_unstepped(int pid) { return has_library(pid) ? "unstepped" : why_not_loaded(pid); }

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
        if (!has_library(*pid) && !is_launcher(*pid)) return why_not_loaded(*pid);

    int port = (int)state->settings.game_port;
    if (server_listens_on(port)) return NULL;
    listener_inode = 0;
    list_tcp(port, SOCKET_LISTENING, keep_inode);
    if (!listener_inode) return state->processes_used ? NULL : "not-loaded";
    /* Something listens on the game port, and did not ask through the library. */
    *pid = find_listener();
    if (!*pid) return "not-loaded";
    return has_library(*pid) ? "raw-calls" : why_not_loaded(*pid);
}
