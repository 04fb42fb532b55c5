/* Socket set-up: no Nagle, time-outs kept in game time, and a record of the server's own listeners. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "library.h"

/* Nagle's algorithm holds small writes for real time. Accepted sockets inherit the option. */
EXPORT int socket(int family, int type, int protocol) {
    int fd = REAL(socket)(family, type, protocol), on = 1;
    if (fd >= 0 && stepping() && (family == AF_INET || family == AF_INET6))
        kernel_call(SYS_setsockopt, fd, IPPROTO_TCP, TCP_NODELAY, (long)&on, sizeof on, 0);
    return fd;
}

/* Each copy has its template's ports, where the last one's connections may linger. */
EXPORT int bind(int fd, address_in address, socklen_t size) {
    int type = 0, on = 1;
    if (own_snapshot()) kernel_call(SYS_getsockopt, fd, SOL_SOCKET, SO_TYPE, (long)&type, (long)&(int){sizeof type}, 0);
    if (type == SOCK_STREAM) kernel_call(SYS_setsockopt, fd, SOL_SOCKET, SO_REUSEADDR, (long)&on, sizeof on, 0);
    return REAL(bind)(fd, address, size);
}

EXPORT int listen(int fd, int backlog) {
    int result = REAL(listen)(fd, backlog);
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (result < 0 || !stepping() || getsockname(fd, (struct sockaddr *)&address, &size) < 0) return result;
    note_listener(own_pid(), &address);
    return result;
}

static bool is_timeout(int level, int option) {
    return level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO);
}

static nanos *timeout_in(struct descriptor *descriptor, int option) {
    return option == SO_RCVTIMEO ? &descriptor->receive_timeout : &descriptor->send_timeout;
}

static int set_timeout(int fd, int option, const struct timeval *time) {
    struct descriptor *descriptor = time->tv_sec >= 0 && time->tv_usec >= 0 ? note_descriptor(fd) : NULL;
    if (!descriptor) return REAL(setsockopt)(fd, SOL_SOCKET, option, time, sizeof *time);
    /* With some time-out the kernel lets a signal interrupt the call; with none it would restart it. */
    struct timeval real_time = {from_timeval(time) ? 1000000 : 0, 0};
    int result = REAL(setsockopt)(fd, SOL_SOCKET, option, &real_time, sizeof real_time);
    if (result == 0) *timeout_in(descriptor, option) = from_timeval(time);
    return result;
}

EXPORT int setsockopt(int fd, int level, int option, const void *value, socklen_t size) {
    if (!stepping() || !value) return REAL(setsockopt)(fd, level, option, value, size);
    if (is_timeout(level, option) && size >= sizeof(struct timeval)) return set_timeout(fd, option, value);
    if (level == IPPROTO_TCP && (option == TCP_NODELAY || option == TCP_CORK)) {
        int sending_at_once = option == TCP_NODELAY;
        return REAL(setsockopt)(fd, level, option, &sending_at_once, sizeof sending_at_once);
    }
    return REAL(setsockopt)(fd, level, option, value, size);
}

EXPORT int getsockopt(int fd, int level, int option, void *value, socklen_t *size) {
    int result = REAL(getsockopt)(fd, level, option, value, size);
    struct descriptor *descriptor = result == 0 && is_timeout(level, option) ? known_descriptor(fd) : NULL;
    if (descriptor && *size >= sizeof(struct timeval))
        *(struct timeval *)value = to_timeval(*timeout_in(descriptor, option));
    return result;
}

static void inherit_timeouts(int fd, const struct descriptor *listener) {
    struct descriptor *accepted = note_descriptor(fd);
    if (!accepted) return;
    accepted->receive_timeout = listener->receive_timeout;
    accepted->send_timeout = listener->send_timeout;
}

static int accept_in_time(int fd, address_out address, socklen_t *size, int flags) {
    struct descriptor *listener = known_descriptor(fd);
    if (!listener) return REAL(accept4)(fd, address, size, flags);
    nanos due = listener->receive_timeout ? due_after(listener->receive_timeout) : NEVER;
    int result;
    if (TIMES_OUT(due, result, REAL(accept4)(fd, address, size, flags))) return fail_with(EAGAIN);
    inherit_timeouts(result, listener);
    return result;
}

EXPORT int accept4(int fd, address_out address, socklen_t *size, int flags) {
    int accepted = accept_in_time(fd, address, size, flags);
    if (accepted < 0 || !stepping()) return accepted;
    note_accepted(accepted);
    note_member(own_pid());
    return accepted;
}

EXPORT int accept(int fd, address_out address, socklen_t *size) { return accept4(fd, address, size, 0); }
