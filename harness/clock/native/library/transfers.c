/* Reads and writes. An ordinary descriptor goes straight through; a noted one may have a time-out,
 * lead to an outside service, or be the random device. */
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "coverage.h"
#include "library.h"

static nanos due_for(nanos timeout) { return timeout ? due_after(timeout) : NEVER; }

static void note_parts(struct link *link, const struct msghdr *message, ssize_t total,
                       void (*note)(struct link *, const void *, size_t)) {
    size_t left = link && total > 0 ? (size_t)total : 0;
    for (size_t i = 0; left && i < (size_t)message->msg_iovlen; i++) {
        size_t size = message->msg_iov[i].iov_len < left ? message->msg_iov[i].iov_len : left;
        if (size) note(link, message->msg_iov[i].iov_base, size);
        left -= size;
    }
}

static ssize_t read_random(const struct msghdr *message) {
    size_t total = 0;
    for (size_t i = 0; i < (size_t)message->msg_iovlen; i++) {
        fill_random(message->msg_iov[i].iov_base, message->msg_iov[i].iov_len);
        total += message->msg_iov[i].iov_len;
    }
    return (ssize_t)total;
}

EXPORT ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
    struct descriptor *descriptor = known_descriptor(fd);
    if (!descriptor) return await_cpu_after_reading(fd, REAL(recvmsg)(fd, message, flags));
    if (descriptor->is_random_device) return read_random(message);
    struct link *link = link_of(fd);
    ssize_t result;
    if (link) link->blocked_readers++;
    bool timed_out =
        TIMES_OUT(due_for(descriptor->receive_timeout), result, REAL(recvmsg)(fd, message, flags));
    if (link) link->blocked_readers--;
    if (!(flags & (MSG_PEEK | MSG_TRUNC))) note_parts(link, message, result, note_received);
    return timed_out ? fail_with(EAGAIN) : await_cpu_after_reading(fd, result);
}

EXPORT ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    struct descriptor *descriptor = known_descriptor(fd);
    if (!descriptor) return REAL(sendmsg)(fd, message, flags);
    /* Noted first: another thread may read the reply before the call returns. */
    note_parts(link_of(fd), message, INT32_MAX, note_sent);
    ssize_t result;
    bool timed_out = TIMES_OUT(due_for(descriptor->send_timeout), result, REAL(sendmsg)(fd, message, flags));
    return timed_out ? fail_with(EAGAIN) : result;
}

static bool is_noted_socket(int fd) {
    struct descriptor *descriptor = known_descriptor(fd);
    return descriptor && !descriptor->is_random_device;
}

static struct msghdr message_of(const struct iovec *parts, int count) {
    return (struct msghdr){.msg_iov = (struct iovec *)parts, .msg_iovlen = (size_t)count};
}

EXPORT ssize_t readv(int fd, const struct iovec *parts, int count) {
    if (!known_descriptor(fd) || count <= 0)
        return await_cpu_after_reading(fd, REAL(readv)(fd, parts, count));
    struct msghdr message = message_of(parts, count);
    return recvmsg(fd, &message, 0);
}

EXPORT ssize_t read(int fd, void *buffer, size_t size) {
    if (fd == STDIN_FILENO && will_be_frozen() && own_snapshot()->is_command) stop_until_copied();
    if (!known_descriptor(fd) || !size) return await_cpu_after_reading(fd, REAL(read)(fd, buffer, size));
    return readv(fd, &(struct iovec){buffer, size}, 1);
}

EXPORT ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, address_out from,
                        socklen_t *from_size) {
    if (!is_noted_socket(fd))
        return await_cpu_after_reading(fd, REAL(recvfrom)(fd, buffer, size, flags, from, from_size));
    struct iovec part = {buffer, size};
    struct msghdr message = message_of(&part, 1);
    message.msg_name = ADDRESS(from);
    message.msg_namelen = from_size ? *from_size : 0;
    ssize_t result = recvmsg(fd, &message, flags);
    if (result >= 0 && ADDRESS(from) && from_size) *from_size = message.msg_namelen;
    return result;
}

EXPORT ssize_t recv(int fd, void *buffer, size_t size, int flags) {
    return recvfrom(fd, buffer, size, flags, (struct sockaddr *)NULL, NULL);
}

EXPORT ssize_t writev(int fd, const struct iovec *parts, int count) {
    if (!is_noted_socket(fd) || count <= 0) return REAL(writev)(fd, parts, count);
    struct msghdr message = message_of(parts, count);
    return sendmsg(fd, &message, 0);
}

EXPORT ssize_t write(int fd, const void *buffer, size_t size) {
    if (size == 1 && is_asking_python) return 1;
    if (!is_noted_socket(fd)) return REAL(write)(fd, buffer, size);
    return writev(fd, &(struct iovec){(void *)buffer, size}, 1);
}

EXPORT ssize_t sendto(int fd, const void *buffer, size_t size, int flags, address_in to, socklen_t to_size) {
    if (!is_noted_socket(fd)) return REAL(sendto)(fd, buffer, size, flags, to, to_size);
    struct iovec part = {(void *)buffer, size};
    struct msghdr message = message_of(&part, 1);
    message.msg_name = (void *)ADDRESS(to);
    message.msg_namelen = to_size;
    return sendmsg(fd, &message, flags);
}

EXPORT ssize_t send(int fd, const void *buffer, size_t size, int flags) {
    return sendto(fd, buffer, size, flags, (const struct sockaddr *)NULL, 0);
}

#ifdef __GLIBC__
/* What programs built with _FORTIFY_SOURCE call. The real ones report an overflow. */
EXPORT ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room) {
    return size > room ? REAL(__read_chk)(fd, buffer, size, room) : read(fd, buffer, size);
}

EXPORT ssize_t __recv_chk(int fd, void *buffer, size_t size, size_t room, int flags) {
    return size > room ? REAL(__recv_chk)(fd, buffer, size, room, flags) : recv(fd, buffer, size, flags);
}

EXPORT ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags, address_out from,
                              socklen_t *from_size) {
    if (size > room) return REAL(__recvfrom_chk)(fd, buffer, size, room, flags, from, from_size);
    return recvfrom(fd, buffer, size, flags, from, from_size);
}
#endif
