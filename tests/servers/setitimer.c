/* Never reads the clock to find a round: SIGALRM announces it, for everyone, from the first entry on. */
#include "dialogue.h"

#include <sys/time.h>

static volatile sig_atomic_t round_is_due;

static void on_alarm(int) { round_is_due = true; }

int main(int, char **arguments) {
    static struct player players[MAX_PLAYERS];
    sigset_t alarm_only, usual;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm_only, &usual);
    signal(SIGALRM, on_alarm);
    int listener = open_port(arguments);
    struct timeval round = {ROUND_MS / 1000, 0};
    for (bool ticking = false;; round_is_due = false) {
        select_input(players, listener, -1, &usual);
        for (int i = 0; i < MAX_PLAYERS; i++) {
            if (players[i].stage != PLAYING) continue;
            if (round_is_due) play_round(&players[i]);
            if (!ticking) ticking = setitimer(ITIMER_REAL, &(struct itimerval){round, round}, NULL) == 0;
        }
    }
}
