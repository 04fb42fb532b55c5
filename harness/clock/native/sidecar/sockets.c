/* Byte counts of other processes' sockets, from the kernel's sock_diag interface. It needs no privilege. */
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <linux/unix_diag.h>

#include "sidecar.h"

static _Alignas(8) char answer[32768];

static int channel(void) {
    static int fd = -1;
    if (fd < 0) fd = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_SOCK_DIAG);
    return fd;
}

static bool ask(void *query, size_t size, uint16_t flags) {
    struct nlmsghdr header = {.nlmsg_len = (uint32_t)NLMSG_LENGTH(size),
                              .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                              .nlmsg_flags = NLM_F_REQUEST | flags};
    struct iovec parts[] = {{&header, sizeof header}, {query, size}};
    return sendmsg(channel(), &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, 0) > 0;
}

static const struct nlmsghdr *ask_for_one(void *query, size_t size) {
    const struct nlmsghdr *message = (const struct nlmsghdr *)answer;
    bool answered = ask(query, size, 0) && recv(channel(), answer, sizeof answer, 0) > 0;
    return answered && message->nlmsg_type == SOCK_DIAG_BY_FAMILY ? message : NULL;
}

/* Leaves `value` as it is where the attribute is missing or short. */
static void read_attribute(const struct nlmsghdr *message, size_t body_size, int type, void *value,
                           size_t size) {
    for (size_t at = NLMSG_SPACE(body_size); at + sizeof(struct rtattr) <= message->nlmsg_len;) {
        const struct rtattr *attribute = (const struct rtattr *)((const char *)message + at);
        size_t present = RTA_PAYLOAD(attribute);
        if (attribute->rta_type == type) memcpy(value, RTA_DATA(attribute), present < size ? present : size);
        at += RTA_ALIGN(attribute->rta_len);
    }
}

static struct socket_facts tcp_facts(const struct nlmsghdr *message) {
    const struct inet_diag_msg *found = NLMSG_DATA(message);
    struct tcp_info info = {0};
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    read_attribute(message, sizeof *found, INET_DIAG_INFO, &info, sizeof info);
    read_attribute(message, sizeof *found, INET_DIAG_SKMEMINFO, memory, sizeof memory);
    return (struct socket_facts){
        .tcp_state = found->idiag_state,
        .inode = found->idiag_inode,
        .cookie = found->id.idiag_cookie[0] | (uint64_t)found->id.idiag_cookie[1] << 32,
        .received = info.tcpi_bytes_received,
        .written = info.tcpi_bytes_acked + found->idiag_wqueue,
        .unread = found->idiag_rqueue,
        .congested =
            info.tcpi_notsent_bytes > 0 || memory[SK_MEMINFO_WMEM_QUEUED] > memory[SK_MEMINFO_SNDBUF] / 2,
    };
}

static struct inet_diag_req_v2 tcp_query(int family) {
    return (struct inet_diag_req_v2){
        .sdiag_family = (uint8_t)family,
        .sdiag_protocol = IPPROTO_TCP,
        .idiag_ext = 1 << (INET_DIAG_INFO - 1) | 1 << (INET_DIAG_SKMEMINFO - 1),
        .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE},
    };
}

bool look_up_tcp(const struct endpoints *ends, struct socket_facts *facts) {
    struct inet_diag_req_v2 query = tcp_query(ends->family);
    query.id.idiag_sport = ends->local_port;
    query.id.idiag_dport = ends->peer_port;
    memcpy(query.id.idiag_src, ends->local, sizeof ends->local);
    memcpy(query.id.idiag_dst, ends->peer, sizeof ends->peer);
    const struct nlmsghdr *message = ask_for_one(&query, sizeof query);
    if (!message) return false;
    *facts = tcp_facts(message);
    /* With no such connection, the kernel offers the port's listener. */
    return facts->tcp_state != SOCKET_LISTENING;
}

bool look_up_unix(uint64_t inode, struct socket_facts *facts) {
    struct unix_diag_req query = {.sdiag_family = AF_UNIX,
                                  .udiag_ino = (uint32_t)inode,
                                  .udiag_show = UDIAG_SHOW_RQLEN,
                                  .udiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    const struct nlmsghdr *message = ask_for_one(&query, sizeof query);
    if (!message) return false;
    struct unix_diag_rqlen queues = {0};
    uint8_t shut_down = 0;
    read_attribute(message, sizeof(struct unix_diag_msg), UNIX_DIAG_RQLEN, &queues, sizeof queues);
    read_attribute(message, sizeof(struct unix_diag_msg), UNIX_DIAG_SHUTDOWN, &shut_down, sizeof shut_down);
    *facts =
        (struct socket_facts){.tcp_state = shut_down ? 0 : SOCKET_ESTABLISHED, .unread = queues.udiag_rqueue};
    return true;
}

bool can_look_up_unix(void) {
    static int can = -1;
    if (can < 0)
        can = look_up_unix(file_behind(socket(AF_UNIX, SOCK_STREAM, 0)).inode, &(struct socket_facts){0});
    return can;
}

static void visit_message(const struct nlmsghdr *message, socket_visitor *visit) {
    const struct inet_diag_msg *found = NLMSG_DATA(message);
    struct endpoints ends = {found->idiag_family, found->id.idiag_sport, found->id.idiag_dport, {0}, {0}};
    memcpy(ends.local, found->id.idiag_src, sizeof ends.local);
    memcpy(ends.peer, found->id.idiag_dst, sizeof ends.peer);
    struct socket_facts facts = tcp_facts(message);
    visit(&ends, &facts);
}

static bool list_family(int family, int local_port, int tcp_state, socket_visitor *visit) {
    struct inet_diag_req_v2 query = tcp_query(family);
    query.idiag_states = 1u << tcp_state;
    query.id.idiag_sport = htons((uint16_t)local_port);
    if (!ask(&query, sizeof query, NLM_F_DUMP)) return false;
    for (ssize_t size; (size = recv(channel(), answer, sizeof answer, 0)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct nlmsghdr *message = (const struct nlmsghdr *)(answer + at);
            if (message->nlmsg_type != SOCK_DIAG_BY_FAMILY)
                return message->nlmsg_type == NLMSG_DONE && *(const int *)NLMSG_DATA(message) == 0;
            visit_message(message, visit);
            at += NLMSG_ALIGN(message->nlmsg_len);
        }
    }
    return false;
}

/* Far slower than a look-up: the kernel walks its whole table. */
bool list_tcp(int local_port, int tcp_state, socket_visitor *visit) {
    list_family(AF_INET6, local_port, tcp_state, visit);
    return list_family(AF_INET, local_port, tcp_state, visit);
}
