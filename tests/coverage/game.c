/* The sample game with commands of its own. It has no handler for SIGTERM. */
#include "dialogue.h"

static void wave(void) {
    puts("waved"); /* wave */
}

static void bow(void) {
    puts("bowed"); /* bow */
}

static void sulk(void) {
    puts("sulked"); /* sulk */
}

static void obey(const char *line) {
    if (!strcmp(line, "wave")) wave();
    if (!strcmp(line, "bow")) bow();
    if (!strcmp(line, "sulk")) sulk();
    if (!strcmp(line, "crash")) {
        puts("crashing"); /* crash */
        *(volatile int *)0 = 1;
    }
    if (!strcmp(line, "corrupt")) {
        static char *volatile last;
        static volatile size_t size = 100000;
        memset((last = malloc(size)) + size, 0xff, 64);
        last = malloc(size);
    }
    if (!strcmp(line, "vanish")) {
        puts("vanishing"); /* vanish */
        _exit(3);
    }
    if (!strcmp(line, "leave")) {
        puts("leaving"); /* leave */
        exit(3);
    }
}

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    if (!arguments[1]) return 0; /* as a command */
    int listener = open_port(arguments); /* boot */
    for (;;) {
        select_input(players, listener, play_due_rounds(players, MAX_PLAYERS), NULL);
        for (struct player *player = players; player < players + MAX_PLAYERS; player++) {
            if (player->length) continue;
            obey(player->line);
            *player->line = 0;
        }
    }
}
