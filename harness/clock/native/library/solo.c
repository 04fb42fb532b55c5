/* A server of one thread may skip its own waits, up to a limit that the sidecar grants, for as long as it
 * affects nothing else. That spares one that polls ten times a second two context switches a poll.
 * Whatever is in doubt takes the ordinary way. */
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <linux/sockios.h>
#include <linux/tcp.h>

#include "library.h"

enum { MAX_PLAYERS = 64, TCP_STATE_ESTABLISHED = 1 };

static struct player {
    _Atomic int fd_plus_one; /* 0: free */
    struct file_id file;
} players[MAX_PLAYERS];

void note_accepted(int fd) {
    struct sockaddr_in6 local = {0};
    socklen_t size = sizeof local;
    kernel_call(SYS_getsockname, fd, (long)&local, (long)&size, 0, 0, 0);
    if (local.sin6_family == AF_UNIX || ntohs(local.sin6_port) != state->settings.game_port) return;
    for (int i = 0; i < MAX_PLAYERS; i++) {
        if (!claim(&players[i].fd_plus_one, fd + 1)) continue;
        players[i].file = file_behind(fd);
        return;
    }
}

static bool players_have_heard_nothing(void) {
    int count = 0;
    uint64_t written = 0;
    for (struct player *player = players; player < players + MAX_PLAYERS; player++) {
        int fd = player->fd_plus_one - 1, queued = 0;
        if (fd < 0) continue;
        struct tcp_info info = {0};
        socklen_t size = sizeof info;
        /* In this order, an acknowledgement between the two calls can only raise the sum. */
        kernel_call(SYS_ioctl, fd, SIOCOUTQ, (long)&queued, 0, 0, 0);
        kernel_call(SYS_getsockopt, fd, IPPROTO_TCP, TCP_INFO, (long)&info, (long)&size, 0);
        if (!is_same_file(file_behind(fd), player->file) || info.tcpi_state != TCP_STATE_ESTABLISHED) {
            player->fd_plus_one = 0;
            continue;
        }
        count++;
        written += info.tcpi_bytes_acked + (uint64_t)queued;
    }
    return count == state->solo.players && written == state->solo.written;
}

static bool is_still_alone(void) {
    struct stat tasks;
    siginfo_t child;
    /* The folder has two links, and one more for each thread. */
    return kernel_call(SYS_newfstatat, AT_FDCWD, (long)"/proc/self/task", (long)&tasks, 0, 0, 0) == 0 &&
           tasks.st_nlink == 3 &&
           kernel_call(SYS_waitid, P_ALL, 0, (long)&child, WEXITED | WNOHANG | WNOWAIT | __WALL, 0, 0) ==
               -ECHILD;
}

/* The sidecar ends the leave and then waits for `skipping` to clear, so time never moves after its report. */
bool begin_skip(nanos due) {
    if (!state->solo.granted || due > state->solo.limit || !players_have_heard_nothing() || !is_still_alone())
        return false;
    state->solo.skipping = true;
    return state->solo.skipping = state->solo.granted;
}

int end_skip(nanos due, int ready) {
    if (ready == 0) {
        forget_pid_read();
        if (due > state->settings.now) state->settings.now = due;
    }
    state->solo.skipping = false;
    return ready;
}
