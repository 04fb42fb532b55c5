/* The little game that the C sample servers share. They differ only in how they wait. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

enum { MAX_PLAYERS = 32, ROUND_MS = 5000, FIRST_HP = 10, MAX_HP = 30 };
enum stage { GONE, ASKED_NAME, ASKED_PASSWORD, AT_MENU, PLAYING };

struct player {
    enum stage stage;
    int fd, hp;
    bool rolling;
    long next_round_ms;
    size_t length;
    char line[1024];
};

static inline long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline const char *option(char **arguments, const char *name, const char *otherwise) {
    for (; arguments[0] && arguments[1]; arguments++)
        if (strcmp(arguments[0], name) == 0) return arguments[1];
    return otherwise;
}

static inline int open_port(char **arguments) {
    const char *host = option(arguments, "--host", "127.0.0.1"), *port = option(arguments, "--port", "0");
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {inet_addr(host)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, 16) < 0) {
        perror("listen");
        exit(1);
    }
    signal(SIGPIPE, SIG_IGN);
    printf("Listening on %s:%s\n", host, port);
    fflush(stdout);
    return listener;
}

static inline void greet(struct player *player, int fd) {
    *player = (struct player){.stage = ASKED_NAME, .fd = fd, .hp = FIRST_HP};
    dprintf(fd, "Name: ");
}

static inline struct player *admit(struct player *players, int listener) {
    int fd = accept(listener, NULL, NULL);
    for (int i = 0; fd >= 0 && i < MAX_PLAYERS; i++) {
        if (players[i].stage != GONE) continue;
        greet(&players[i], fd);
        return &players[i];
    }
    close(fd);
    return NULL;
}

static inline void prompt(const struct player *player) {
    dprintf(player->fd, "HP: %d/%d> ", player->hp, MAX_HP);
}

static inline void play_round(struct player *player) {
    if (player->hp < MAX_HP) player->hp++;
    player->next_round_ms += ROUND_MS;
    unsigned roll;
    if (player->rolling && getentropy(&roll, sizeof roll) == 0)
        dprintf(player->fd, "\r\nYou roll %u.", roll % 1000000);
    dprintf(player->fd, "\r\n");
    prompt(player);
}

static inline void answer(struct player *player, const char *line) {
    if (player->stage == ASKED_NAME) {
        player->stage = ASKED_PASSWORD;
        dprintf(player->fd, "Password: ");
    } else if (player->stage == PLAYING) {
        player->rolling |= strcmp(line, "roll") == 0;
        dprintf(player->fd, "You typed: %s\r\n", line);
        prompt(player);
    } else if (player->stage == AT_MENU && strcmp(line, "1") == 0) {
        player->stage = PLAYING;
        player->next_round_ms = now_ms() + ROUND_MS;
        prompt(player);
    } else {
        player->stage = AT_MENU;
        dprintf(player->fd, "Command: ");
    }
}

static inline void read_input(struct player *player) {
    char bytes[4096];
    ssize_t size = read(player->fd, bytes, sizeof bytes);
    if (size <= 0) {
        close(player->fd);
        player->stage = GONE;
    }
    for (ssize_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            player->line[player->length] = 0;
            player->length = 0;
            answer(player, player->line);
        } else if (bytes[i] != '\r' && player->length < sizeof player->line - 1) {
            player->line[player->length++] = bytes[i];
        }
    }
}

/* Plays the rounds that are due. Gives the milliseconds until the next, or -1 if nobody is playing. */
static inline long play_due_rounds(struct player *players, int count) {
    long now = now_ms(), soonest = -1;
    for (struct player *player = players; player < players + count; player++) {
        if (player->stage != PLAYING) continue;
        if (player->next_round_ms <= now) play_round(player);
        long left = player->next_round_ms > now ? player->next_round_ms - now : 0;
        if (soonest < 0 || left < soonest) soonest = left;
    }
    return soonest;
}

/* Waits for input and handles it: for up to `milliseconds` (-1: for ever), or, given a mask, until a signal.
 */
static inline void select_input(struct player *players, int listener, long milliseconds,
                                const sigset_t *mask) {
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(listener, &readable);
    for (int i = 0; i < MAX_PLAYERS; i++)
        if (players[i].stage != GONE) FD_SET(players[i].fd, &readable);
    struct timeval time = {milliseconds / 1000, milliseconds % 1000 * 1000};
    int ready = mask ? pselect(FD_SETSIZE, &readable, NULL, NULL, NULL, mask)
                     : select(FD_SETSIZE, &readable, NULL, NULL, milliseconds < 0 ? NULL : &time);
    if (ready <= 0) return;
    for (int i = 0; i < MAX_PLAYERS; i++)
        if (players[i].stage != GONE && FD_ISSET(players[i].fd, &readable)) read_input(&players[i]);
    if (FD_ISSET(listener, &readable)) admit(players, listener);
}
