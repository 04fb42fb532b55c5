/* Waits until the whole server is idle.
 *
 * Idle means: each thread was proven asleep, then the sockets had nothing on its way, and then a last look
 * found each thread in that same sleep. Elapsed time plays no part, so a busy machine only makes it slower.
 */
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sidecar.h"

#define SHORTEST_PAUSE (5 * MICROSECOND)
#define BELL_PAUSE (100 * MICROSECOND)
#define LONGEST_PAUSE (4 * MILLISECOND)
/* A busy server with many threads rings all the time. */
enum { MAX_BELLS = 32 };

static bool is_idle(bool discovering, struct obstacle *obstacle) {
    static bool all_have_started;
    if (!all_have_started) {
        *obstacle = (struct obstacle){"absent", 0, 0, NULL};
        look_at_processes(FIRST_LOOK, obstacle);
        if (siblings_are_starting() || !server_was_seen()) return false;
        all_have_started = true;
    }
    if (look_at_processes(FIRST_LOOK, obstacle) == SOME_AWAKE) return false;
    /* New threads and processes are found a generation at a time. */
    for (int looks = 0; looks < 4; looks++) {
        if (discovering) discover_players();
        look_at_players();
        if (!links_are_quiet(obstacle)) return false;
        enum activity activity = look_at_processes(LAST_LOOK, obstacle);
        if (activity != SOME_HAVE_RUN) return activity == ALL_STILL;
    }
    return false;
}

/* A thread rings just before it sleeps. That is only a hint of when to look: not every wait rings. */
static bool bell_rings(uint32_t last_heard, nanos pause) {
    struct timespec time = to_timespec(pause);
    state->bell_wanted = true;
    syscall(SYS_futex, &state->bell, FUTEX_WAIT, last_heard, &time);
    state->bell_wanted = false;
    return state->bell != last_heard;
}

static void sleep_for(nanos pause) {
    struct timespec time = to_timespec(pause);
    nanosleep(&time, NULL);
}

static uint32_t last_heard;

void expect_activity(void) { last_heard = state->bell; }

void await_activity(void) { bell_rings(last_heard, BELL_PAUSE); }

bool wait_until_idle(nanos real_deadline, bool discovering, struct obstacle *obstacle) {
    static nanos busy_since;
    nanos pause = SHORTEST_PAUSE;
    for (int bells = 0;;) {
        expect_activity();
        if (is_idle(discovering, obstacle)) {
            busy_since = 0;
            return true;
        }
        nanos now = real_now();
        if (!busy_since) busy_since = now;
        if (now >= real_deadline) return false;
        if (bells >= MAX_BELLS)
            sleep_for(pause);
        else if (bell_rings(last_heard, pause) && ++bells < MAX_BELLS) {
            pause = SHORTEST_PAUSE;
            continue;
        }
        /* The longer the server has been busy, the less a late look costs in proportion. */
        nanos longest = BELL_PAUSE + (now - busy_since) / 16;
        if (longest > LONGEST_PAUSE) longest = LONGEST_PAUSE;
        pause = pause * 3 < longest ? pause * 3 : longest;
    }
}
