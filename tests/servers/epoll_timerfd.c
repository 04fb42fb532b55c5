/* Waits in epoll with no time-out. Each player's rounds come from a timerfd. */
#include "dialogue.h"

#include <stdint.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

enum { LISTENER = 2 * MAX_PLAYERS }; /* below it: players' sockets, then their timers */
static struct player players[MAX_PLAYERS];
static int timers[MAX_PLAYERS], events;

static void watch(int fd, uint32_t tag) {
    epoll_ctl(events, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.u32 = tag}});
}

static void on_input(int index) {
    bool was_playing = players[index].stage == PLAYING;
    read_input(&players[index]);
    if (was_playing && players[index].stage == GONE) close(timers[index]);
    if (was_playing || players[index].stage != PLAYING) return;
    struct timespec round = {ROUND_MS / 1000, 0};
    timers[index] = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    timerfd_settime(timers[index], 0, &(struct itimerspec){round, round}, NULL);
    watch(timers[index], MAX_PLAYERS + index);
}

static void on_timer(int index) {
    uint64_t rounds;
    if (read(timers[index], &rounds, sizeof rounds) != sizeof rounds) return;
    while (rounds--) play_round(&players[index]);
}

int main(int, char **arguments) {
    int listener = open_port(arguments);
    events = epoll_create1(0);
    watch(listener, LISTENER);
    for (struct epoll_event event;;) {
        if (epoll_wait(events, &event, 1, -1) != 1) continue;
        if (event.data.u32 == LISTENER) {
            struct player *player = admit(players, listener);
            if (player) watch(player->fd, player - players);
        } else if (event.data.u32 < MAX_PLAYERS) {
            on_input(event.data.u32);
        } else {
            on_timer(event.data.u32 - MAX_PLAYERS);
        }
    }
}
