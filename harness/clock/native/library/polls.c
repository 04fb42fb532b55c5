/* select, poll and epoll. After a time-out each asks once more without blocking, to fill in its results. */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "library.h"

static const struct timespec no_time = {0, 0};

static bool blocks(const struct timespec *time) {
    if (is_valid(time) && !from_timespec(time)) note_expired_wait();
    return stepping() && (!time || (is_valid(time) && from_timespec(time) > 0));
}

static nanos due_for(const struct timespec *time) { return time ? due_after(from_timespec(time)) : NEVER; }

static const struct timespec *from_milliseconds(int milliseconds, struct timespec *time) {
    *time = to_timespec(milliseconds * MILLISECOND);
    return milliseconds < 0 ? NULL : time;
}

static int after_waking(int ready) {
    if (ready > 0) await_cpu();
    return ready;
}

/* Database drivers wait for the rest of a reply on that one socket, where an event loop watches many. */
static struct link *begin_reading(int fd) {
    struct link *link = link_of(fd);
    if (link) link->blocked_readers++;
    return link;
}

static void end_reading(struct link *link) {
    if (link) link->blocked_readers--;
}

static int only_member(int count, const fd_set *set) {
    int member = -1;
    if (!set || count > FD_SETSIZE) return -1;
    for (int fd = 0; fd < count; fd++) {
        if (!FD_ISSET(fd, set)) continue;
        if (member >= 0) return -1;
        member = fd;
    }
    return member;
}

static int select_until(nanos due, int count, fd_set *in, fd_set *out, fd_set *errors, const sigset_t *mask) {
    sigset_t copy;
    mask = allowing_wake(mask, &copy);
    if (begin_skip(due)) return end_skip(due, REAL(pselect)(count, in, out, errors, &no_time, mask));
    struct link *link = begin_reading(only_member(count, in));
    int result;
    if (TIMES_OUT(due, result, REAL(pselect)(count, in, out, errors, NULL, mask)))
        result = REAL(pselect)(count, in, out, errors, &no_time, mask);
    end_reading(link);
    return after_waking(result);
}

EXPORT int pselect(int count, fd_set *in, fd_set *out, fd_set *errors, const struct timespec *time,
                   const sigset_t *mask) {
    if (!blocks(time)) return REAL(pselect)(count, in, out, errors, time, mask);
    return select_until(due_for(time), count, in, out, errors, mask);
}

EXPORT int select(int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *time) {
    if (!stepping() || (time && (time->tv_sec < 0 || time->tv_usec < 0 || !from_timeval(time))))
        return REAL(select)(count, in, out, errors, time);
    nanos due = time ? due_after(from_timeval(time)) : NEVER;
    int result = select_until(due, count, in, out, errors, NULL);
    if (time) *time = to_timeval(time_until(due));
    return result;
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *time, const sigset_t *mask) {
    if (!blocks(time)) return REAL(ppoll)(fds, count, time, mask);
    sigset_t copy;
    mask = allowing_wake(mask, &copy);
    nanos due = due_for(time);
    if (begin_skip(due)) return end_skip(due, REAL(ppoll)(fds, count, &no_time, mask));
    struct link *link = begin_reading(count == 1 && (fds[0].events & POLLIN) ? fds[0].fd : -1);
    int result;
    if (TIMES_OUT(due, result, REAL(ppoll)(fds, count, NULL, mask)))
        result = REAL(ppoll)(fds, count, &no_time, mask);
    end_reading(link);
    return after_waking(result);
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int milliseconds) {
    struct timespec time;
    return ppoll(fds, count, from_milliseconds(milliseconds, &time), NULL);
}

#ifdef __GLIBC__
/* What programs built with _FORTIFY_SOURCE call. */
EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int milliseconds, size_t room) {
    if (room / sizeof *fds < count) return REAL(__poll_chk)(fds, count, milliseconds, room);
    return poll(fds, count, milliseconds);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *time, const sigset_t *mask,
                       size_t room) {
    if (room / sizeof *fds < count) return REAL(__ppoll_chk)(fds, count, time, mask, room);
    return ppoll(fds, count, time, mask);
}
#endif

static int epoll_until(nanos due, int fd, struct epoll_event *events, int room, const sigset_t *mask) {
    sigset_t copy;
    mask = allowing_wake(mask, &copy);
    if (begin_skip(due)) return end_skip(due, REAL(epoll_pwait)(fd, events, room, 0, mask));
    int result;
    if (TIMES_OUT(due, result, REAL(epoll_pwait)(fd, events, room, -1, mask)))
        result = REAL(epoll_pwait)(fd, events, room, 0, mask);
    return after_waking(result);
}

EXPORT int epoll_pwait(int fd, struct epoll_event *events, int room, int milliseconds, const sigset_t *mask) {
    if (!stepping() || !milliseconds) return REAL(epoll_pwait)(fd, events, room, milliseconds, mask);
    struct timespec time;
    return epoll_until(due_for(from_milliseconds(milliseconds, &time)), fd, events, room, mask);
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int room, int milliseconds) {
    return epoll_pwait(fd, events, room, milliseconds, NULL);
}

EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int room, const struct timespec *time,
                        const sigset_t *mask) {
    if (blocks(time)) return epoll_until(due_for(time), fd, events, room, mask);
    long result = kernel_call(SYS_epoll_pwait2, fd, (long)events, room, (long)time, (long)mask, _NSIG / 8);
    return result < 0 ? fail_with((int)-result) : (int)result;
}
