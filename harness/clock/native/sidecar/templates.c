/* Freezes processes, and has them make copies. library/freezing.c is their side. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "sidecar.h"

enum { SECONDS_TO_ANSWER = 10, MAX_DESCRIPTORS = 4096 };

bool open_template(struct template *template, const char *name) {
    snprintf(template->path, sizeof template->path, "%s.%s", state_path, name);
    if (!template->snapshot) template->snapshot = map_snapshot(template->path);
    return template->snapshot || refuse("reopen", template->path);
}

/* The kernel lists threads oldest first. Gives -1 if there are too many, or the list is hidden. */
static int list_numbers(int pid, const char *name, int *numbers, int room) {
    DIR *folder = fdopendir(open_proc("/proc/%d/%s", pid, name));
    if (!folder) return -1;
    int count = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && count++ < room) numbers[count - 1] = atoi(entry->d_name);
    closedir(folder);
    return count > room ? -1 : count;
}

static unsigned long long status_field(const char *text, const char *name, int base) {
    const char *found = strstr(text, name);
    return found ? strtoull(found + strlen(name), NULL, base) : 0;
}

static char status[16384];

bool has_pending_signal(int tid) {
    read_proc(tid, "status", status, sizeof status);
    unsigned long long ours = 1ULL << (WAKE_SIGNAL - 1) | 1ULL << (SIGCHLD - 1);
    return (status_field(status, "\nSigPnd:", 16) | status_field(status, "\nShdPnd:", 16)) & ~ours;
}

static bool can_be_frozen(struct frozen *process, int tid) {
    bool would_lose_signal = has_pending_signal(tid);
    process->parent = (int)status_field(status, "\nPPid:", 10);
    if (status_field(status, "\nTracerPid:", 10) ||
        !proc_file_contains(process->pid, "maps", strrchr(state_path, '/')))
        return refuse("traced", process_label(process->pid));
    unsigned long long heard = status_field(status, "\nSigCgt:", 16) & ~status_field(status, "\nSigBlk:", 16);
    return (heard >> (WAKE_SIGNAL - 1) & 1 && !would_lose_signal) ||
           refuse("signals", process_label(process->pid));
}

static bool enter(struct frozen *process, int pid) {
    static int fds[MAX_DESCRIPTORS];
    char timers[16];
    int count = list_numbers(pid, "fd", fds, MAX_DESCRIPTORS);
    *process = (struct frozen){.pid = pid, .channel = count > 0 ? fds[count - 1] + 1 : 0};
    process->thread_count = list_numbers(pid, "task", process->tids, MAX_FROZEN_THREADS);
    if (count < 0 || process->thread_count <= 0) return refuse("hidden", process_label(pid));
    if (read_proc(pid, "timers", timers, sizeof timers) > 0) return refuse("open", "a timer on its CPU time");
    for (int i = 0; i < process->thread_count; i++)
        if (!can_be_frozen(process, process->tids[i])) return false;
    return true;
}

static void set_patience(int fd) {
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){SECONDS_TO_ANSWER, 0}, sizeof(struct timeval));
}

/* Gives the channel to it, once all its threads have stopped. */
static int stop_threads(const struct frozen *process, int listener) {
    for (int i = 0; i < process->thread_count; i++) syscall(SYS_tgkill, process->pid, process->tids[i], WAKE_SIGNAL);
    for (int channel; (channel = accept(listener, NULL, NULL)) >= 0; close(channel)) {
        struct ucred caller = {0};
        getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &caller, &(socklen_t){sizeof caller});
        set_patience(channel);
        if (caller.pid == process->pid) return channel;
    }
    return -1;
}

static void add_order(struct frozen_process *process, struct order order) {
    process->orders = grow(process->orders, process->order_count, sizeof order);
    process->orders[process->order_count++] = order;
}

/* epoll knows a file by its number, and these locks belong to a process, so the copy itself must renew them. */
static void add_renewals(struct frozen_process *process, int fd, const char *info) {
    for (const char *line = info; line; line = strchr(line + 1, '\n')) {
        long long a, b;
        unsigned long long events, data;
        char type[8], end[24];
        if (sscanf(line, " tfd: %lld events: %llx data: %llx", &a, &events, &data) == 3)
            add_order(process, (struct order){ORDER_WATCH, fd, a, (int64_t)events, (int64_t)data});
        if (sscanf(line, " lock: %*d: POSIX %*s %7s %*s %*s %lld %23s", type, &b, end) == 3)
            add_order(process, (struct order){ORDER_LOCK, fd, strcmp(type, "READ") ? F_WRLCK : F_RDLCK, b,
                                              strcmp(end, "EOF") ? atoll(end) - b + 1 : 0});
    }
}

static bool take_descriptors(struct template *template, int index) {
    static int fds[MAX_DESCRIPTORS];
    static char info[1 << 18];
    struct frozen_process *process = &template->processes[index];
    const struct frozen *frozen = &template->snapshot->processes[index];
    int count = list_numbers(frozen->pid, "fd", fds, MAX_DESCRIPTORS);
    for (int i = 0, passed; i < count; i++) {
        char name[64], path[PATH_MAX] = "";
        struct order order = {.kind = ORDER_GIVE, .fd = fds[i]};
        if (fds[i] == frozen->channel) continue;
        if (!send_order(process->channel, order, -1) || !receive_order(process->channel, &order, &passed) || passed < 0)
            return refuse("signals", process_label(frozen->pid));
        snprintf(name, sizeof name, "/proc/self/fd/%d", passed);
        readlink(name, path, sizeof path - 1);
        snprintf(name, sizeof name, "fdinfo/%d", fds[i]);
        read_proc(frozen->pid, name, info, sizeof info);
        int file = note_open_file(template->files, passed, path, info);
        if (file < 0) return false;
        bool closes_on_exec = status_field(info, "\nflags:", 8) & O_CLOEXEC;
        add_order(process, (struct order){ORDER_TAKE, fds[i], closes_on_exec, file, 0});
        add_renewals(process, fds[i], info);
    }
    return true;
}

bool await_answer(const struct template *template, int process, struct order *answer) {
    return receive_order(template->processes[process].channel, answer, &(int){0}) || refuse("ended", "-");
}

bool clear_up(const struct template *template, int process) {
    send_order(template->processes[process].channel, (struct order){.kind = ORDER_CLEAR}, -1);
    return await_answer(template, process, &(struct order){0});
}

static bool close_descriptors(const struct template *template, int index) {
    const struct frozen_process *process = &template->processes[index];
    for (const struct order *order = process->orders; order < process->orders + process->order_count; order++)
        if (order->kind == ORDER_TAKE) send_order(process->channel, (struct order){.kind = ORDER_CLOSE, .fd = order->fd}, -1);
    return clear_up(template, index);
}

/* One that has ended and was never collected, or that the sidecar does not follow. */
static bool has_other_child(struct snapshot *snapshot, const struct frozen *process) {
    for (int i = 0; i < process->thread_count; i++) {
        char name[64], list[4096], *rest = list;
        snprintf(name, sizeof name, "task/%d/children", process->tids[i]);
        read_proc(process->pid, name, list, sizeof list);
        for (int pid; (pid = (int)strtol(rest, &rest, 10)) > 0;)
            if (!find_frozen(snapshot, pid)) return true;
    }
    return false;
}

bool freeze(struct template *template, const int *pids, int count) {
    struct snapshot *snapshot = template->snapshot;
    for (int i = 0; i < count; i++)
        if (!enter(&snapshot->processes[i], pids[i])) return false;
    snapshot->count = count;
    for (int i = 0; i < count; i++)
        if (has_other_child(snapshot, &snapshot->processes[i])) return refuse("children", process_label(pids[i]));
    struct sockaddr_un address;
    name_channel(template->path, &address);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    set_patience(listener);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, MAX_FROZEN) < 0)
        return refuse("reopen", "a Unix socket");
    for (int i = 0; i < count; i++)
        if ((template->processes[i].channel = stop_threads(&snapshot->processes[i], listener)) < 0)
            return refuse("signals", process_label(pids[i]));
    close(listener);
    snapshot->is_frozen = true;
    template->frozen_at = real_now();
    template->files = new_open_files(template->path);
    for (int i = 0; i < count; i++)
        if (!note_mappings(template, pids[i]) || !take_descriptors(template, i)) return false;
    for (int i = 0; i < count; i++)
        if (!close_descriptors(template, i)) return false;
    return describe_open_files(template->files);
}

static bool copy_process(const struct template *template, int index) {
    const struct frozen_process *process = &template->processes[index];
    const struct order *end = process->orders + process->order_count;
    send_order(process->channel, (struct order){.kind = ORDER_COPY}, -1);
    for (const struct order *order = process->orders; order < end; order++)
        if (order->kind == ORDER_TAKE) send_order(process->channel, *order, remade_file(template->files, (int)order->b));
    for (const struct order *order = process->orders; order < end; order++)
        if (order->kind != ORDER_TAKE) send_order(process->channel, *order, -1);
    send_order(process->channel, (struct order){.kind = ORDER_REVIVE}, -1);
    struct order answer;
    if (!await_answer(template, index, &answer)) return false;
    return (answer.kind == ORDER_REVIVE && !answer.a) || refuse("revive", strerror((int)-answer.a));
}

/* The processes are made in their old order, which breaks ties between timers. */
bool make_copy(struct template *template) {
    template->snapshot->fate = FATE_PLAYING;
    for (int i = 0; i < template->snapshot->count; i++) template->snapshot->processes[i].has_ended = false;
    template->snapshot->time_frozen = real_now() - template->frozen_at;
    restore_shared_memory(template);
    bool is_made = remake_open_files(template->files);
    for (int i = 0; is_made && i < template->snapshot->count; i++) is_made = copy_process(template, i);
    close_open_files(template->files);
    return is_made;
}

void release_copy(const struct template *template) {
    for (int i = 0; i < template->snapshot->count; i++)
        send_order(template->processes[i].channel, (struct order){.kind = ORDER_GO}, -1);
}
