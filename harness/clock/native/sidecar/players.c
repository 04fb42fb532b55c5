/* The server's end of each connection to the game port. The harness compares the counts with its own. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "sidecar.h"

struct player {
    struct endpoints ends;
    struct socket_facts facts, reported;
};

static struct player *players;
static int player_count;
static bool some_came_or_left;

static void add_player(const struct endpoints *ends, const struct socket_facts *facts) {
    for (int i = 0; i < player_count; i++)
        if (players[i].facts.cookie == facts->cookie) return;
    players = grow(players, player_count, sizeof *players);
    players[player_count++] = (struct player){.ends = *ends, .facts = *facts};
    some_came_or_left = true;
}

void discover_players(void) { list_tcp((int)state->settings.game_port, SOCKET_ESTABLISHED, add_player); }

void look_at_players(void) {
    for (int i = 0; i < player_count; i++) {
        struct socket_facts facts;
        if (look_up_tcp(&players[i].ends, &facts) && facts.cookie == players[i].facts.cookie &&
            facts.tcp_state == SOCKET_ESTABLISHED) {
            players[i].facts = facts;
        } else {
            players[i--] = players[--player_count];
            some_came_or_left = true;
        }
    }
}

bool players_changed(void) {
    for (int i = 0; i < player_count; i++) {
        const struct player *player = &players[i];
        if (player->facts.written != player->reported.written || player->facts.congested) return true;
    }
    return some_came_or_left;
}

void sum_up_players(int *count, uint64_t *written) {
    *count = player_count;
    *written = 0;
    for (int i = 0; i < player_count; i++) *written += players[i].facts.written;
}

uint64_t input_so_far(void) {
    uint64_t sum = 0;
    for (int i = 0; i < player_count; i++)
        sum += derive_key(players[i].facts.cookie, players[i].facts.received);
    return sum;
}

void report_players(int fd, const char *heading) {
    enum { ROOM_PER_ITEM = 128 };
    char *line = grow(NULL, player_count, ROOM_PER_ITEM), *end = line;
    end += snprintf(end, ROOM_PER_ITEM, "%s", heading);
    for (int i = 0; i < player_count; i++) {
        const struct socket_facts *facts = &players[i].facts;
        end += snprintf(end, ROOM_PER_ITEM, " %" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%d",
                        facts->cookie, facts->received, facts->written, facts->unread, facts->congested);
        players[i].reported = *facts;
    }
    *end++ = '\n';
    send(fd, line, (size_t)(end - line), MSG_NOSIGNAL);
    free(line);
    some_came_or_left = false;
}
