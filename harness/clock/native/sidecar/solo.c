/* Lets a server of one thread skip its own waits: see library/solo.c. */
#include "sidecar.h"

static bool has_links(void) {
    for (int i = 0; i < state->links_used; i++)
        if (state->links[i].phase != LINK_FREE) return true;
    return false;
}

void grant_solo(const struct timer *waking, nanos until) {
    if (waking->kind != TIMER_WAIT || !is_single_thread() || has_links()) return;
    for (int i = 0; i < state->timers_used; i++) {
        const struct timer *other = &state->timers[i];
        if (other != waking && other->armed && other->due <= until) until = other->due - 1;
    }
    state->solo.limit = until;
    sum_up_players(&state->solo.players, &state->solo.written);
    state->solo.granted = true;
}
