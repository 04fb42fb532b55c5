/* Describes the files that frozen processes had open, and makes them anew for each copy.
 *
 * A copy cannot simply inherit them. It would share its offsets, locks and epoll sets with the next, and a pipe
 * or a listener that it closed would stay open. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sidecar.h"

enum { MOST_UNREAD = 65536 };
enum kind { BY_PATH, PIPE, SOCKET, EPOLL, EVENTFD, SIGNALFD };

/* Several descriptors and processes may share one. */
struct open_file {
    enum kind kind;
    int fd; /* the template's own until it is described, and then the next copy's */
    int flags, lock;
    struct file_id id;
    char *path;
    off_t offset; /* or an eventfd's count */
    char *unread;
    ssize_t unread_size;
    bool is_semaphore;
    struct socket_plan *socket;
    struct open_file *partner; /* the socket at the other end */
};

struct open_files {
    const char *snapshot_path;
    int count;
    struct open_file *all;
};

#define EACH(file, files) (struct open_file *file = (files)->all; file < (files)->all + (files)->count; file++)

struct open_files *new_open_files(const char *snapshot_path) {
    struct open_files *files = grow(NULL, 0, sizeof *files);
    *files = (struct open_files){.snapshot_path = snapshot_path};
    return files;
}

/* kcmp would say, and Docker forbids it. But the flags belong to the open file. */
static bool is_same_opening(int fd, const struct open_file *file) {
    if (!is_same_file(file_behind(fd), file->id) || fcntl(fd, F_GETFL) != file->flags) return false;
    fcntl(file->fd, F_SETFL, file->flags ^ O_NONBLOCK);
    bool is_same = fcntl(fd, F_GETFL) != file->flags;
    fcntl(file->fd, F_SETFL, file->flags);
    return is_same;
}

static bool can_write(const struct open_file *file) { return (file->flags & O_ACCMODE) != O_RDONLY; }

static bool classify(struct open_file *file, const char *info) {
    struct stat status;
    fstat(file->fd, &status);
    if (strstr(info, "OFDLCK") || strstr(info, "LEASE")) return refuse("open", "an unusual lock on a file");
    const char *lock = strstr(info, "FLOCK");
    if (lock) file->lock = strstr(lock, "WRITE") ? LOCK_EX : LOCK_SH;
    if (!strcmp(file->path, "anon_inode:[eventpoll]"))
        file->kind = EPOLL;
    else if (!strcmp(file->path, "anon_inode:[eventfd]"))
        file->kind = EVENTFD;
    else if (!strcmp(file->path, "anon_inode:[signalfd]"))
        file->kind = SIGNALFD;
    else if (S_ISSOCK(status.st_mode))
        file->kind = SOCKET;
    else if (S_ISFIFO(status.st_mode))
        file->kind = PIPE;
    else if (strstr(file->path, "/memfd:doublemapper"))
        return refuse("dotnet", "-");
    else if (*file->path != '/' || !status.st_nlink)
        return refuse("open", file->path);
    return true;
}

int note_open_file(struct open_files *files, int fd, const char *path, const char *info) {
    for EACH(file, files) {
        if (!is_same_opening(fd, file)) continue;
        close(fd);
        return (int)(file - files->all);
    }
    struct open_file file = {.fd = fd,
                             .flags = fcntl(fd, F_GETFL),
                             .id = file_behind(fd),
                             .path = strdup(path),
                             .offset = lseek(fd, 0, SEEK_CUR)};
    if (!classify(&file, info)) return -1;
    if (file.kind == BY_PATH) list_use(files->snapshot_path, can_write(&file) ? USE_OPEN_TO_WRITE : USE_OPEN, path);
    files->all = grow(files->all, files->count, sizeof file);
    files->all[files->count] = file;
    return files->count++;
}

static bool take_unread(struct open_file *file) {
    static char bytes[MOST_UNREAD + 1];
    fcntl(file->fd, F_SETFL, file->flags | O_NONBLOCK);
    file->unread_size = read(file->fd, bytes, sizeof bytes);
    if (file->unread_size <= 0) return true;
    file->unread = memcpy(grow(NULL, 0, (size_t)file->unread_size), bytes, (size_t)file->unread_size);
    return file->unread_size <= MOST_UNREAD || refuse("open", "a pipe or socket with much that is unread");
}

static void describe_eventfd(struct open_file *file) {
    uint64_t count = 0, one;
    fcntl(file->fd, F_SETFL, file->flags | O_NONBLOCK);
    eventfd_write(file->fd, 2);
    int reads = 0;
    for (; eventfd_read(file->fd, &one) == 0; reads++) count += one;
    file->is_semaphore = reads > 1;
    file->offset = (off_t)(count - 2);
}

static bool has_both_ends(const struct open_files *files, const struct open_file *pipe) {
    for EACH(file, files)
        if (is_same_file(file->id, pipe->id) && (can_write(file) != can_write(pipe) || (file->flags & O_RDWR)))
            return true;
    struct pollfd watched = {pipe->fd, 0, 0};
    return poll(&watched, 1, 0) > 0; /* The other end is closed. */
}

static bool find_partner(struct open_files *files, struct open_file *socket) {
    for EACH(file, files) {
        if (socket->partner) break;
        if (file == socket || file->kind != SOCKET || file->partner || !is_connected(file->socket) ||
            !are_joined(socket->fd, socket->socket, file->fd, file->socket))
            continue;
        socket->partner = file;
        file->partner = socket;
    }
    return socket->partner || refuse("connection", "-");
}

bool describe_open_files(struct open_files *files) {
    for EACH(file, files) {
        if (file->kind == EVENTFD) describe_eventfd(file);
        if (file->kind == SOCKET && !(file->socket = plan_socket(file->fd))) return false;
        if (file->kind == PIPE && !has_both_ends(files, file)) return refuse("open", "a pipe to another program");
        bool may_hold_bytes = file->kind == PIPE || (file->kind == SOCKET && is_connected(file->socket));
        if (may_hold_bytes && !take_unread(file)) return false;
    }
    for EACH(file, files)
        if (file->kind == SOCKET && is_connected(file->socket) && !find_partner(files, file)) return false;
    close_open_files(files);
    return true;
}

static bool put_unread(int writer, const struct open_file *file) {
    return !file->unread || write(writer, file->unread, (size_t)file->unread_size) == file->unread_size;
}

/* With every end of it. */
static bool remake_pipe(struct open_files *files, const struct open_file *first) {
    int ends[2] = {-1, -1};
    char path[64];
    if (*first->path == '/')
        ends[1] = open(first->path, O_RDWR);
    else if (pipe(ends) < 0)
        return false;
    snprintf(path, sizeof path, "/proc/self/fd/%d", ends[1]);
    bool is_whole = true;
    for EACH(file, files) {
        if (!is_same_file(file->id, first->id)) continue;
        file->fd = open(path, file->flags & O_ACCMODE);
        is_whole &= file->fd >= 0 && put_unread(ends[1], file);
    }
    close(ends[0]);
    close(ends[1]);
    return is_whole;
}

static bool remake_partners(struct open_file *file) {
    int ends[2];
    if (!remake_pair(file->socket, file->partner->socket, ends)) return false;
    file->fd = ends[0];
    file->partner->fd = ends[1];
    return put_unread(ends[1], file) && put_unread(ends[0], file->partner);
}

static bool reopen(struct open_file *file) {
    file->fd = open(file->path, file->flags | O_NOCTTY);
    if (file->fd < 0 || !is_same_file(file_behind(file->fd), file->id)) return false;
    if (file->offset > 0 && lseek(file->fd, file->offset, SEEK_SET) < 0) return false;
    return !file->lock || flock(file->fd, file->lock | LOCK_NB) == 0;
}

static bool remake(struct open_files *files, struct open_file *file) {
    switch (file->kind) {
    case PIPE:
        return remake_pipe(files, file);
    case SOCKET:
        return file->partner ? remake_partners(file) : (file->fd = remake_socket(file->socket)) >= 0;
    case EPOLL:
        return (file->fd = epoll_create1(0)) >= 0;
    case EVENTFD:
        file->fd = eventfd(0, file->is_semaphore ? EFD_SEMAPHORE : 0);
        return eventfd_write(file->fd, (eventfd_t)file->offset) == 0;
    default:
        return reopen(file);
    }
}

bool remake_open_files(struct open_files *files) {
    /* Connections come first, since each borrows its listener's port. */
    for (int pass = 0; pass < 2; pass++)
        for EACH(file, files)
            if (file->fd < 0 && (pass || file->partner) && !remake(files, file)) return refuse("reopen", file->path);
    for EACH(file, files) fcntl(file->fd, F_SETFL, file->flags);
    return true;
}

int remade_file(const struct open_files *files, int index) { return files->all[index].fd; }

/* A signalfd holds nothing but its mask, so one serves every copy. */
void close_open_files(struct open_files *files) {
    for EACH(file, files)
        if (file->kind != SIGNALFD) close(file->fd), file->fd = -1;
}
