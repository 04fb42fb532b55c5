/* Socket set-up: no Nagle, time-outs kept in game time, and a record of listeners and outgoing connections.
 */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>

#include "tracer.h"

static struct timeouts *timeouts;
static size_t timeouts_count;

const struct timeouts *timeouts_of(uint64_t inode) {
    for (size_t i = 0; i < timeouts_count; i++)
        if (timeouts[i].inode == inode) return &timeouts[i];
    return NULL;
}

static uint64_t socket_inode(const struct tracee *tracee, long fd) {
    struct stat file;
    return stat_descriptor(tracee, fd, &file) && S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

static struct timeouts *note_timeouts(uint64_t inode) {
    struct timeouts *known = (struct timeouts *)timeouts_of(inode);
    if (known) return known;
    if (!(timeouts = realloc(timeouts, (timeouts_count + 1) * sizeof *timeouts))) abort();
    timeouts[timeouts_count] = (struct timeouts){inode, 0, 0};
    return &timeouts[timeouts_count++];
}

void inherit_timeouts(struct tracee *tracee, long listener, long accepted) {
    const struct timeouts *found = timeouts_of(socket_inode(tracee, listener));
    uint64_t inode = socket_inode(tracee, accepted);
    if (!found || !inode) return;
    struct timeouts copy = {inode, found->receive, found->send};
    *note_timeouts(inode) = copy;
}

static void set_option(struct tracee *tracee) {
    const long *a = tracee->arguments;
    int level = (int)a[1], option = (int)a[2];
    if (level == IPPROTO_TCP && (option == TCP_NODELAY || option == TCP_CORK)) answer(tracee, 0);
    if (level != SOL_SOCKET || (option != SO_RCVTIMEO && option != SO_SNDTIMEO)) return;
    struct timeval time;
    uint64_t inode = socket_inode(tracee, a[0]);
    if (!inode || (socklen_t)a[4] < sizeof time || !peek(tracee, a[3], &time, sizeof time) ||
        time.tv_sec < 0 || time.tv_usec < 0)
        return;
    struct timeouts *noted = note_timeouts(inode);
    *(option == SO_RCVTIMEO ? &noted->receive : &noted->send) = from_timeval(&time);
    answer(tracee, 0);
}

static long send_at_once(struct tracee *tracee, long fd) {
    long page = fd < 0 ? 0 : scratch_page(tracee);
    if (page > 0 && poke(tracee, page, &(int){1}, sizeof(int)))
        call_in(tracee, SYS_setsockopt, (long[6]){fd, IPPROTO_TCP, TCP_NODELAY, page, sizeof(int)});
    return fd;
}

/* Asks about the socket of the call that is ending. `option` is for getsockopt. `value` is kept on failure.
 */
static void ask(struct tracee *tracee, long number, int option, void *value, socklen_t size) {
    long fd = tracee->arguments[0], size_at = scratch_page(tracee), value_at = size_at + 8;
    poke(tracee, size_at, &size, sizeof size);
    poke(tracee, value_at, value, size);
    if (number == SYS_getsockopt)
        call_in(tracee, number, (long[6]){fd, SOL_SOCKET, option, value_at, size_at});
    else
        call_in(tracee, number, (long[6]){fd, value_at, size_at});
    peek(tracee, value_at, value, size);
}

static long after_listening(struct tracee *tracee, long result) {
    struct sockaddr_storage address = {0};
    if (result < 0) return result;
    ask(tracee, SYS_getsockname, 0, &address, sizeof address);
    note_listener(tracee->process->pid, &address);
    return result;
}

static bool is_closed(const struct link *link) {
    struct tracee *owner = find_tracee(link->pid);
    return owner && socket_inode(owner, link->fd) != link->inode;
}

static void add_link(struct tracee *tracee) {
    const long *a = tracee->arguments;
    struct connection connection = {
        .pid = tracee->process->pid, .fd = (int)a[0], .inode = socket_inode(tracee, a[0])};
    /* Its files are hidden from us once it has become another user. */
    if (!connection.inode && errno == EACCES) state->signal_refused = true;
    if (!connection.inode || link_with(connection.inode) || (socklen_t)a[2] >= sizeof connection.peer) return;
    peek(tracee, a[1], &connection.peer, (socklen_t)a[2]);
    ask(tracee, SYS_getsockopt, SO_TYPE, &connection.type, sizeof connection.type);
    if (connection.peer.ss_family == AF_UNIX) {
        struct ucred owner = {0};
        ask(tracee, SYS_getsockopt, SO_PEERCRED, &owner, sizeof owner);
        connection.peer_pid = owner.pid;
    } else {
        ask(tracee, SYS_getsockname, 0, &connection.local, sizeof connection.local);
        ask(tracee, SYS_getpeername, 0, &connection.peer, sizeof connection.peer);
    }
    open_link(&connection, is_closed);
}

static long after_connecting(struct tracee *tracee, long result) {
    if (result == 0 || result == -EINPROGRESS) add_link(tracee);
    state->connects_under_way--;
    return result;
}

struct link *link_with(uint64_t inode) {
    for (int i = 0; i < USED(links); i++)
        if (state->links[i].phase > LINK_CLAIMED && state->links[i].inode == inode) return &state->links[i];
    return NULL;
}

bool begin_socket_call(struct tracee *tracee) {
    switch (tracee->number) {
    case SYS_socket:
        if ((int)tracee->arguments[0] == AF_INET || (int)tracee->arguments[0] == AF_INET6)
            tracee->ending = send_at_once;
        return true;
    case SYS_setsockopt:
        set_option(tracee);
        return true;
    case SYS_listen:
        tracee->ending = after_listening;
        return true;
    case SYS_connect:
        state->connects_under_way++;
        tracee->ending = after_connecting;
        return true;
    case SYS_io_uring_setup: /* as in the library */
        answer(tracee, -ENOSYS);
        return true;
    }
    return false;
}
