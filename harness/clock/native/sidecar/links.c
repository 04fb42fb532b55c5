/* A server whose threads all sleep is not idle while data is on its way between its own processes,
 * or while an outside service owes it a reply. */
#include <netinet/in.h>
#include <string.h>

#include "sidecar.h"

/* How long to wait where a reply is likely but not certain. */
#define PATIENCE_WITH_DATABASE (3 * SECOND)
#define PATIENCE_WITH_STRANGER SECOND

/* The present wait on each link. */
static struct wait {
    uint64_t inode, activity;
    nanos since;
} waits[MAX_OUTGOING];

/* Where patience has run out, the same kind of wait on the same service is not repeated. */
struct habit {
    uint64_t peer_name;
    int phase;
};
static struct habit *habits;
static int habit_count;

static bool is_servers_unix_socket(const struct link *link) {
    for (int i = 0; i < USED(listeners); i++)
        if (state->listeners[i].port == 0 && state->listeners[i].pid == link->peer_pid) return true;
    return false;
}

static bool look_up_own_far_end(const struct endpoints *ends, struct socket_facts *facts) {
    struct endpoints far = {ends->family, ends->peer_port, ends->local_port, {0}, {0}};
    memcpy(far.local, ends->peer, sizeof far.local);
    memcpy(far.peer, ends->local, sizeof far.peer);
    return server_listens_on(ntohs(ends->peer_port)) && look_up_tcp(&far, facts);
}

/* A sleeping receiver that has unread data is not waiting for more. */
static bool is_in_flight(const struct socket_facts *from, uint64_t written, const struct socket_facts *to) {
    if (to->tcp_state != SOCKET_ESTABLISHED || to->unread) return false;
    return from->tcp_state == SOCKET_FIN_WAIT1 ||
           (from->tcp_state == SOCKET_ESTABLISHED && written > to->received);
}

static bool is_known_silence(const struct link *link) {
    int silences = 0;
    for (int i = 0; i < habit_count; i++)
        silences += habits[i].peer_name == link->peer_name && habits[i].phase == link->phase;
    /* One slow reply does not make a service one-way. */
    bool expects_more =
        link->phase == LINK_PARTLY_ANSWERED || (link->phase == LINK_ASKED && link->has_answered);
    return silences >= (expects_more ? 3 : 1);
}

static bool has_patience_left(const struct link *link) {
    if (is_known_silence(link)) return false;
    struct wait *wait = &waits[link - state->links];
    if (wait->inode != link->inode || wait->activity != link->activity) {
        wait->inode = link->inode;
        wait->activity = link->activity;
        wait->since = real_now();
    }
    if (!wait->since) return false;
    if (real_now() - wait->since < (link->awaited ? PATIENCE_WITH_DATABASE : PATIENCE_WITH_STRANGER))
        return true;
    wait->since = 0;
    habits = grow(habits, habit_count, sizeof *habits);
    habits[habit_count++] = (struct habit){link->peer_name, link->phase};
    return false;
}

static bool awaits_reply(const struct link *link, const struct socket_facts *facts) {
    bool connecting = facts->tcp_state == SOCKET_SYN_SENT;
    if (!connecting && (facts->tcp_state != SOCKET_ESTABLISHED || facts->unread)) return false;
    if (link->awaited && (connecting || link->phase == LINK_ASKED)) return true;
    if (link->phase == LINK_ANSWERED && (link->speaks_postgresql || !link->blocked_readers)) return false;
    return has_patience_left(link);
}

static bool is_quiet(struct link *link, struct obstacle *obstacle) {
    struct socket_facts near, far;
    bool is_unix = link->ends.family == AF_UNIX;
    if (is_unix && !can_look_up_unix()) {
        if (!link->awaited) return true;
        *obstacle = (struct obstacle){"no-unix-diag", link->pid, 0, NULL};
        return false;
    }
    if (is_unix ? !look_up_unix(link->inode, &near) : !look_up_tcp(&link->ends, &near)) {
        link->phase = LINK_FREE;
        return true;
    }
    if (is_unix && is_servers_unix_socket(link)) {
        note_member(link->pid);
        return true; /* delivery is immediate */
    }
    if (!is_unix && near.tcp_state != SOCKET_SYN_SENT && look_up_own_far_end(&link->ends, &far)) {
        note_member(link->pid);
        /* On the connecting side, the count includes the SYN. */
        if (is_in_flight(&near, near.written - 1, &far) || is_in_flight(&far, far.written, &near)) {
            *obstacle = (struct obstacle){"stuck", link->pid, 0, NULL};
            return false;
        }
    } else if (awaits_reply(link, &near)) {
        *obstacle = (struct obstacle){"awaiting", link->pid, ntohs(link->ends.peer_port), NULL};
        return false;
    }
    bool closed_by_server = !is_unix && near.inode != link->inode && near.tcp_state != SOCKET_FIN_WAIT1;
    if (closed_by_server) link->phase = LINK_FREE;
    return true;
}

/* A process killed in mid-connect never counts down, so a connect that outlasts our patience is written off.
 */
static bool is_connecting(void) {
    static nanos since;
    static int written_off;
    int under_way = state->connects_under_way;
    if (under_way > written_off) {
        if (!since) since = real_now();
        if (real_now() - since < PATIENCE_WITH_DATABASE) return true;
    }
    written_off = under_way;
    since = 0;
    return false;
}

bool links_are_quiet(struct obstacle *obstacle) {
    bool quiet = !is_connecting();
    if (!quiet) *obstacle = (struct obstacle){"awaiting", 0, 0, NULL};
    /* Every link is looked at, so that patience runs out for all of them together. */
    for (int i = 0; i < USED(links); i++)
        if (state->links[i].phase > LINK_CLAIMED && !is_quiet(&state->links[i], obstacle)) quiet = false;
    return quiet;
}
