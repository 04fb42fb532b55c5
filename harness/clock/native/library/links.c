/* Enters each connection that the server opens in the table of links. */
#include <netinet/in.h>
#include <string.h>

#include "library.h"

static bool is_own_and_closed(const struct link *link) {
    return link->pid == own_pid() && file_behind(link->fd).inode != link->inode;
}

static void add_link(int fd, const struct sockaddr *peer, socklen_t peer_size) {
    struct connection connection = {.pid = own_pid(), .fd = fd, .inode = file_behind(fd).inode};
    struct ucred owner = {0};
    if (link_of(fd) || peer_size > sizeof connection.peer) return;
    memcpy(&connection.peer, peer, peer_size);
    getsockopt(fd, SOL_SOCKET, SO_TYPE, &connection.type, &(socklen_t){sizeof connection.type});
    if (connection.type != SOCK_STREAM) return;
    if (peer->sa_family == AF_UNIX) {
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &owner, &(socklen_t){sizeof owner});
        connection.peer_pid = owner.pid;
    } else {
        getsockname(fd, (struct sockaddr *)&connection.local, &(socklen_t){sizeof connection.local});
        getpeername(fd, (struct sockaddr *)&connection.peer, &(socklen_t){sizeof connection.peer});
    }
    struct descriptor *descriptor = note_descriptor(fd);
    if (descriptor) descriptor->link = open_link(&connection, is_own_and_closed);
}

static int port_of(const struct sockaddr *peer) {
    bool has_port = peer && (peer->sa_family == AF_INET || peer->sa_family == AF_INET6);
    return has_port ? ntohs(((const struct sockaddr_in *)peer)->sin_port) : 0;
}

/* What another program holds cannot be copied, and may be seeded. */
static void before_connecting(int fd, int port) {
    if (port && stepping() && server_listens_on(port)) return;
    stop_until_copied();
    int type = 0;
    kernel_call(SYS_getsockopt, fd, SOL_SOCKET, SO_TYPE, (long)&type, (long)&(int){sizeof type}, 0);
    if (port && type == SOCK_STREAM) note_call(port);
}

EXPORT int connect(int fd, address_in peer, socklen_t size) {
    if (own_snapshot()) before_connecting(fd, port_of(ADDRESS(peer)));
    if (!stepping()) return REAL(connect)(fd, peer, size);
    state->solo.granted = false;
    /* A blocking connect sleeps before the link can be described. */
    state->connects_under_way++;
    int result = REAL(connect)(fd, peer, size), saved_errno = errno;
    if (result == 0 || errno == EINPROGRESS) add_link(fd, ADDRESS(peer), size);
    state->connects_under_way--;
    errno = saved_errno;
    return result;
}

struct link *link_of(int fd) {
    struct descriptor *descriptor = known_descriptor(fd);
    struct link *link = descriptor ? descriptor->link : NULL;
    return link && link->phase > LINK_CLAIMED && link->inode == descriptor->file.inode ? link : NULL;
}
