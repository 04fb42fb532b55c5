/* A game with a balm that heals half of what is left of it on each round. FAULT names a bug on round 2. */
#include "../servers/dialogue.h"

static int balm_left = 16, round_number;
static volatile bool for_ever = true, is_slow;

static bool has_fault(const char *name) {
    return round_number == 2 && getenv("FAULT") && strcmp(getenv("FAULT"), name) == 0;
}

static void balm(struct player *player) {
    int portion = balm_left / 2;
    if (has_fault("crash")) player = NULL;
    while ((has_fault("spin") && for_ever) || is_slow) {
    }
    balm_left -= portion;
    player->hp += portion;
}

static void save_and_stop(int signal) {
    (void)signal;
    _exit(0);
}

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    signal(SIGTERM, save_and_stop);
    signal(SIGPIPE, SIG_IGN);
    int listener = open_port(arguments);
    for (;;) {
        if (players[0].stage == PLAYING && players[0].next_round_ms <= now_ms()) {
            round_number++;
            balm(&players[0]);
            if (has_fault("kick")) shutdown(players[0].fd, SHUT_RDWR);
        }
        select_input(players, listener, play_due_rounds(players, MAX_PLAYERS), NULL);
    }
}
