/* Maps a snapshot's file, adds to its list of used files, and carries orders. */
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "common.h"

struct snapshot *map_snapshot(const char *path) {
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)path, O_RDWR | O_CLOEXEC, 0, 0, 0);
    if (fd < 0) return NULL;
    long address = kernel_call(SYS_mmap, 0, sizeof(struct snapshot), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    return address < 0 ? NULL : (struct snapshot *)address;
}

struct frozen *find_frozen(struct snapshot *snapshot, int pid) {
    for (int i = 0; snapshot && i < at_most(snapshot->count, MAX_FROZEN); i++)
        if (snapshot->processes[i].pid == pid) return &snapshot->processes[i];
    return NULL;
}

void set_fate(struct snapshot *snapshot, enum fate fate) {
    claim(&snapshot->fate, (int)fate);
    kernel_call(SYS_futex, (long)&snapshot->fate, FUTEX_WAKE, MAX_FROZEN, 0, 0, 0);
}

int copy_tid_of(const struct frozen *process, int tid) {
    for (int i = 0; i < at_most(process->thread_count, MAX_FROZEN_THREADS); i++)
        if (process->tids[i] == tid) return process->copy_tids[i];
    return tid;
}

/* Opened each time, since the server must find no descriptor of ours. */
void list_use(const char *snapshot_path, enum use use, const char *path) {
    char name[strlen(snapshot_path) + sizeof ".used"], letter = (char)use;
    strcat(strcpy(name, snapshot_path), ".used");
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)name, O_WRONLY | O_APPEND | O_CLOEXEC, 0, 0, 0);
    struct iovec parts[] = {{&letter, 1}, {(char *)path, strlen(path) + 1}};
    kernel_call(SYS_writev, fd, (long)parts, 2, 0, 0, 0);
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
}

/* An abstract name, because a path may be too long for a socket. */
void name_channel(const char *snapshot_path, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    strncpy(address->sun_path + 1, strrchr(snapshot_path, '/'), sizeof address->sun_path - 2);
}

struct rights {
    _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(int))];
};

bool send_order(int channel, struct order order, int passed) {
    struct rights rights = {0};
    struct iovec body = {&order, sizeof order};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1};
    if (passed >= 0) {
        message.msg_control = &rights;
        message.msg_controllen = sizeof rights;
        struct cmsghdr *head = CMSG_FIRSTHDR(&message);
        *head = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof passed), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(head), &passed, sizeof passed);
    }
    return kernel_call(SYS_sendmsg, channel, (long)&message, MSG_NOSIGNAL, 0, 0, 0) == sizeof order;
}

bool receive_order(int channel, struct order *order, int *passed) {
    struct rights rights = {0};
    struct iovec body = {order, sizeof *order};
    struct msghdr message = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    if (kernel_call(SYS_recvmsg, channel, (long)&message, 0, 0, 0, 0) != sizeof *order) return false;
    *passed = -1;
    if (message.msg_controllen) memcpy(passed, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof *passed);
    return true;
}
