/* Describes a frozen process's socket, and makes another like it. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "sidecar.h"

static const struct {
    int level, name;
} options[] = {
    {SOL_SOCKET, SO_REUSEADDR}, {SOL_SOCKET, SO_REUSEPORT}, {SOL_SOCKET, SO_KEEPALIVE},
    {SOL_SOCKET, SO_LINGER},    {SOL_SOCKET, SO_OOBINLINE}, {SOL_SOCKET, SO_BROADCAST},
    {SOL_SOCKET, SO_RCVTIMEO},  {SOL_SOCKET, SO_SNDTIMEO},  {SOL_SOCKET, SO_RCVBUF},
    {SOL_SOCKET, SO_SNDBUF},    {IPPROTO_TCP, TCP_NODELAY}, {IPPROTO_TCP, TCP_DEFER_ACCEPT},
    {IPPROTO_IPV6, IPV6_V6ONLY},
};
enum { OPTION_COUNT = sizeof options / sizeof *options };

struct address {
    socklen_t size;
    union {
        struct sockaddr any;
        struct sockaddr_in inet;
        struct sockaddr_storage room;
    };
};

struct value {
    socklen_t size; /* 0 if this kind of socket has no such option */
    int words[4];
};

struct socket_plan {
    int family, type, backlog; /* a backlog of -1 unless it listens */
    struct address name, peer;
    struct link *link; /* if it made the call */
    struct value values[OPTION_COUNT];
};

static int number_option(int fd, int name) {
    int number = 0;
    getsockopt(fd, SOL_SOCKET, name, &number, &(socklen_t){sizeof number});
    return number;
}

static struct value read_option(int fd, int index) {
    struct value value = {.size = sizeof value.words};
    if (getsockopt(fd, options[index].level, options[index].name, value.words, &value.size) < 0) value.size = 0;
    return value;
}

static struct address read_address(int fd, __typeof__(getsockname) *get) {
    struct address address = {.size = sizeof address.room};
    if (get(fd, &address.any, &address.size) < 0) address.size = 0;
    return address;
}

bool is_connected(const struct socket_plan *plan) { return plan->peer.size; }

static bool can_be_remade(int fd, struct socket_plan *plan) {
    if (plan->family == AF_UNIX) {
        bool has_name = plan->name.size > sizeof(sa_family_t) || plan->peer.size > sizeof(sa_family_t);
        return !has_name || refuse("unix-socket", "-");
    }
    if (plan->family != AF_INET && plan->family != AF_INET6) return refuse("open", "a special socket");
    if (plan->type != SOCK_STREAM) return true;
    struct tcp_info info = {0};
    getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    /* A listener has its queue's length and limit in these two fields. */
    if (info.tcpi_state == TCP_LISTEN) plan->backlog = (int)info.tcpi_sacked;
    bool is_at_rest = info.tcpi_state == TCP_LISTEN ? !info.tcpi_unacked
                                                    : info.tcpi_state == TCP_ESTABLISHED || info.tcpi_state == TCP_CLOSE;
    return is_at_rest || refuse("open", "a connection that is half open");
}

struct socket_plan *plan_socket(int fd) {
    struct socket_plan *plan = grow(NULL, 0, sizeof *plan);
    *plan = (struct socket_plan){.family = number_option(fd, SO_DOMAIN),
                                 .type = number_option(fd, SO_TYPE),
                                 .backlog = -1,
                                 .name = read_address(fd, getsockname),
                                 .peer = read_address(fd, getpeername)};
    for (int i = 0; i < OPTION_COUNT; i++) plan->values[i] = read_option(fd, i);
    for (int i = 0; i < USED(links); i++)
        if (state->links[i].phase > LINK_CLAIMED && state->links[i].inode == file_behind(fd).inode)
            plan->link = &state->links[i];
    return can_be_remade(fd, plan) ? plan : NULL;
}

/* It takes away what they had not read. */
bool are_joined(int fd, const struct socket_plan *plan, int other_fd, const struct socket_plan *other) {
    if (plan->type != other->type || (plan->family == AF_UNIX) != (other->family == AF_UNIX)) return false;
    if (plan->family != AF_UNIX)
        return plan->type == SOCK_STREAM && plan->name.inet.sin_port == other->peer.inet.sin_port &&
               plan->peer.inet.sin_port == other->name.inet.sin_port;
    /* The ends of a pair have no names, so see where a byte comes out. */
    char byte = 0;
    while (recv(other_fd, &byte, 1, MSG_DONTWAIT) > 0) {
    }
    return send(fd, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1 && recv(other_fd, &byte, 1, MSG_DONTWAIT) > 0;
}

static void set_options(int fd, const struct socket_plan *plan) {
    for (int i = 0; i < OPTION_COUNT; i++) {
        struct value wanted = plan->values[i], present = read_option(fd, i);
        if (!wanted.size || !memcmp(&wanted, &present, sizeof wanted)) continue;
        bool is_size = options[i].level == SOL_SOCKET && (options[i].name == SO_RCVBUF || options[i].name == SO_SNDBUF);
        if (is_size) wanted.words[0] /= 2; /* The kernel doubles it. */
        setsockopt(fd, options[i].level, options[i].name, wanted.words, wanted.size);
    }
}

static int new_socket(const struct socket_plan *plan, bool is_bound, int backlog) {
    int fd = socket(plan->family, plan->type, 0);
    set_options(fd, plan);
    if (is_bound && bind(fd, &plan->name.any, plan->name.size) < 0) return -1;
    return backlog >= 0 && listen(fd, backlog) < 0 ? -1 : fd;
}

int remake_socket(const struct socket_plan *plan) {
    return new_socket(plan, plan->family != AF_UNIX && plan->name.inet.sin_port, plan->backlog);
}

/* In the old direction, since the count of bytes differs on the calling side. */
static bool connect_again(const struct socket_plan *caller, const struct socket_plan *called, int *near, int *far) {
    int listener = new_socket(called, true, 1);
    *near = new_socket(caller, false, -1);
    if (listener < 0 || connect(*near, &caller->peer.any, caller->peer.size) < 0) return false;
    *far = accept(listener, NULL, NULL);
    close(listener);
    if (caller->link) {
        caller->link->inode = file_behind(*near).inode;
        caller->link->ends.local_port = read_address(*near, getsockname).inet.sin_port;
    }
    return *far >= 0;
}

bool remake_pair(const struct socket_plan *plan, const struct socket_plan *other, int ends[2]) {
    if (plan->family != AF_UNIX)
        return plan->link ? connect_again(plan, other, &ends[0], &ends[1])
                          : connect_again(other, plan, &ends[1], &ends[0]);
    if (socketpair(AF_UNIX, plan->type, 0, ends) < 0) return false;
    set_options(ends[0], plan);
    set_options(ends[1], other);
    return true;
}
