/* Follows the connections that the server opens, so the sidecar can tell when a reply is outstanding. */
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "library.h"

/* PostgreSQL ends each reply with ReadyForQuery; MySQL's "close statement" gets no reply at all. */
static const char postgresql_end_mark[] = {'Z', 0, 0, 0, 5};
static const char postgresql_version[] = {0, 3, 0};
static const char mysql_close_statement[] = {5, 0, 0, 0, 0x19};
enum { MYSQL_CLOSE_STATEMENT_SIZE = 9, POSTGRESQL_VERSION_OFFSET = 4 };

static bool is_awaited_port(long port) {
    for (int i = 0; port && i < MAX_AWAITED_PORTS; i++)
        if (state->settings.awaited_ports[i] == port) return true;
    return false;
}

/* IPv4 addresses in IPv6 form are stored as IPv4, which is how the kernel finds them. */
static int read_address(const struct sockaddr *address, uint32_t *host, uint16_t *port) {
    if (address->sa_family == AF_INET) {
        struct sockaddr_in v4;
        memcpy(&v4, address, sizeof v4);
        *host = v4.sin_addr.s_addr;
        *port = v4.sin_port;
        return AF_INET;
    }
    struct sockaddr_in6 v6;
    memcpy(&v6, address, sizeof v6);
    bool mapped = IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr);
    memcpy(host, v6.sin6_addr.s6_addr + (mapped ? 12 : 0), mapped ? 4 : 16);
    *port = v6.sin6_port;
    return mapped ? AF_INET : AF_INET6;
}

static void describe_tcp(struct link *link, int fd, const struct sockaddr *peer) {
    struct sockaddr_storage local = {0}, connected;
    socklen_t local_size = sizeof local, connected_size = sizeof connected;
    getsockname(fd, (struct sockaddr *)&local, &local_size);
    if (getpeername(fd, (struct sockaddr *)&connected, &connected_size) == 0)
        peer = (struct sockaddr *)&connected;
    read_address((struct sockaddr *)&local, link->ends.local, &link->ends.local_port);
    link->ends.family = read_address(peer, link->ends.peer, &link->ends.peer_port);
    link->peer_name = derive_key(link->ends.peer[0] ^ link->ends.peer[3], link->ends.peer_port);
    link->awaited = is_awaited_port(ntohs(link->ends.peer_port));
}

static void describe_unix(struct link *link, int fd, const struct sockaddr *peer, socklen_t size) {
    struct ucred owner = {0};
    socklen_t owner_size = sizeof owner;
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &owner, &owner_size);
    link->ends.family = AF_UNIX;
    link->peer_pid = owner.pid;

    char path[sizeof(struct sockaddr_un)] = {0};
    memcpy(path, (const char *)peer + sizeof(sa_family_t), size - sizeof(sa_family_t));
    for (size_t i = path[0] ? 0 : 1; path[i]; i++)
        link->peer_name = derive_key(link->peer_name, (uint8_t)path[i]);
    link->awaited = strstr(path, ".s.PGSQL.") || strstr(path, "mysql") || strstr(path, "mariadb");
}

static struct link *claim_link(void) {
    for (int i = 0; i < MAX_OUTGOING; i++) {
        if (!claim(&state->links[i].phase, LINK_CLAIMED)) continue;
        mark_used(&state->links_used, i);
        return &state->links[i];
    }
    return NULL;
}

/* Only the sidecar frees links, and a server may open and close many between two of its looks. */
static struct link *reuse_own_closed_link(void) {
    int pid = own_pid();
    for (int i = 0; i < MAX_OUTGOING; i++) {
        struct link *link = &state->links[i];
        int phase = link->phase;
        if (phase > LINK_CLAIMED && link->pid == pid && inode_of(link->fd) != link->inode &&
            atomic_compare_exchange_strong(&link->phase, &phase, LINK_CLAIMED))
            return link;
    }
    state->table_overflowed = true;
    return NULL;
}

static void add_link(int fd, const struct sockaddr *peer, socklen_t size) {
    int type = 0, family = peer->sa_family;
    socklen_t type_size = sizeof type;
    getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_size);
    if (type != SOCK_STREAM || (family != AF_INET && family != AF_INET6 && family != AF_UNIX)) return;
    struct descriptor *descriptor = link_of(fd) ? NULL : note_descriptor(fd);
    if (!descriptor) return;
    struct link *link = claim_link();
    if (!link) link = reuse_own_closed_link();
    if (!link) return;

    *link = (struct link){.phase = LINK_CLAIMED, .inode = descriptor->inode, .pid = own_pid(), .fd = fd};
    if (family == AF_UNIX)
        describe_unix(link, fd, peer, size);
    else
        describe_tcp(link, fd, peer);
    link->phase = LINK_FRESH;
    descriptor->link = link;
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG peer, socklen_t size) {
    if (!stepping()) return REAL(connect)(fd, peer, size);
    state->solo.granted = false;
    /* A blocking connect sleeps before the link can be described. */
    state->connects_under_way++;
    int result = REAL(connect)(fd, peer, size), saved_errno = errno;
    if (result == 0 || errno == EINPROGRESS) add_link(fd, peer.__sockaddr__, size);
    state->connects_under_way--;
    errno = saved_errno;
    return result;
}

struct link *link_of(int fd) {
    struct descriptor *descriptor = known_descriptor(fd);
    struct link *link = descriptor ? descriptor->link : NULL;
    return link && link->phase > LINK_CLAIMED && link->inode == descriptor->inode ? link : NULL;
}

static bool has_at(const char *bytes, size_t size, size_t offset, const char *part, size_t part_size) {
    return size >= offset + part_size && memcmp(bytes + offset, part, part_size) == 0;
}

void note_sent(struct link *link, const void *bytes, size_t size) {
    /* The start-up message comes first, or after a request or two for encryption. */
    if (link->messages_sent < 3) {
        link->messages_sent++;
        if (has_at(bytes, size, POSTGRESQL_VERSION_OFFSET, postgresql_version, sizeof postgresql_version))
            link->speaks_postgresql = true;
    }
    link->activity++;
    if (size == MYSQL_CLOSE_STATEMENT_SIZE &&
        has_at(bytes, size, 0, mysql_close_statement, sizeof mysql_close_statement))
        return;
    link->phase = LINK_ASKED;
}

static bool completes_postgresql_reply(struct link *link, const char *bytes, size_t size) {
    bool complete = false;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != postgresql_end_mark[link->end_mark_matched]) link->end_mark_matched = 0;
        if (bytes[i] == postgresql_end_mark[link->end_mark_matched]) link->end_mark_matched++;
        if (link->end_mark_matched == sizeof postgresql_end_mark) {
            link->end_mark_matched = 0;
            complete = true;
        }
    }
    return complete;
}

void note_received(struct link *link, const void *bytes, size_t size) {
    link->activity++;
    link->has_answered = true;
    if (!link->speaks_postgresql || completes_postgresql_reply(link, bytes, size))
        link->phase = LINK_ANSWERED;
    else if (link->phase == LINK_ASKED)
        link->phase = LINK_PARTLY_ANSWERED;
}
