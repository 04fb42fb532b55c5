/* Lets a server of one thread skip its own waits: see library/solo.c. */
#include <sched.h>

#include "sidecar.h"

static bool has_links(void) {
    for (int i = 0; i < USED(links); i++)
        if (state->links[i].phase != LINK_FREE) return true;
    return false;
}

void grant_solo(const struct timer *waking, nanos until) {
    if (waking->kind != TIMER_WAIT || !is_single_thread() || has_links()) return;
    for (int i = 0; i < USED(timers); i++) {
        const struct timer *other = &state->timers[i];
        if (other != waking && other->armed && other->due <= until) until = other->due - 1;
    }
    state->solo.limit = until;
    sum_up_players(&state->solo.players, &state->solo.written);
    state->solo.granted = true;
}

/* A skip that is under way takes microseconds, unless the server was stopped or killed in it. */
void end_solo(void) {
    state->solo.granted = false;
    if (!state->solo.skipping) return;
    for (nanos limit = real_now() + SECOND; state->solo.skipping && real_now() < limit;) sched_yield();
    state->solo.skipping = false;
}
