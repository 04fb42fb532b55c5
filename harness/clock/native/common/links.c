/* Follows the connections that the server opens, so the sidecar can tell when a reply is outstanding. */
#include <netinet/in.h>
#include <string.h>

#include "common.h"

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

static void describe_tcp(struct link *link, const struct connection *connection) {
    struct endpoints *ends = &link->ends;
    read_address((const struct sockaddr *)&connection->local, ends->local, &ends->local_port);
    ends->family = read_address((const struct sockaddr *)&connection->peer, ends->peer, &ends->peer_port);
    link->peer_name = derive_key(ends->peer[0] ^ ends->peer[3], ends->peer_port);
    link->awaited = is_awaited_port(ntohs(ends->peer_port));
}

static void describe_unix(struct link *link, const struct connection *connection) {
    /* The storage is longer than any path, and zero beyond it. */
    const char *path = (const char *)&connection->peer + sizeof(sa_family_t);
    link->ends.family = AF_UNIX;
    link->peer_pid = connection->peer_pid;
    for (size_t i = path[0] ? 0 : 1; path[i]; i++)
        link->peer_name = derive_key(link->peer_name, (uint8_t)path[i]);
    link->awaited = strstr(path, ".s.PGSQL.") || strstr(path, "mysql") || strstr(path, "mariadb");
}

static struct link *claim_link(link_test *is_closed) {
    for (int i = 0; i < MAX_OUTGOING; i++) {
        if (!claim(&state->links[i].phase, LINK_CLAIMED)) continue;
        mark_used(&state->links_used, i);
        return &state->links[i];
    }
    /* Only the sidecar frees links, and a server may open and close many between two of its looks. */
    for (struct link *link = state->links; link < state->links + MAX_OUTGOING; link++) {
        int phase = link->phase;
        if (phase > LINK_CLAIMED && is_closed(link) &&
            atomic_compare_exchange_strong(&link->phase, &phase, LINK_CLAIMED))
            return link;
    }
    state->table_overflowed = true;
    return NULL;
}

struct link *open_link(const struct connection *connection, link_test *is_closed) {
    int family = connection->peer.ss_family;
    bool is_known_family = family == AF_INET || family == AF_INET6 || family == AF_UNIX;
    struct link *link = is_known_family && connection->type == SOCK_STREAM ? claim_link(is_closed) : NULL;
    if (!link) return NULL;
    *link = (struct link){
        .phase = LINK_CLAIMED, .inode = connection->inode, .pid = connection->pid, .fd = connection->fd};
    if (family == AF_UNIX)
        describe_unix(link, connection);
    else
        describe_tcp(link, connection);
    link->phase = LINK_FRESH;
    return link;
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

void note_listener(int pid, const struct sockaddr_storage *address) {
    /* The port is at the same place in IPv4 and IPv6 addresses. */
    int port = address->ss_family == AF_UNIX ? 0 : ntohs(((const struct sockaddr_in *)address)->sin_port);
    unsigned index = (unsigned)state->listeners_used++;
    if (index < MAX_LISTENERS) state->listeners[index] = (struct listener){pid, port};
    note_member(pid);
}

bool server_listens_on(int port) {
    for (int i = 0; i < USED(listeners); i++)
        if (state->listeners[i].port == port) return true;
    return false;
}
