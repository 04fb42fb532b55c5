/* Polls without end, and tells its player the time whenever the sidecar takes back its leave to skip waits.
 */
#include "../../servers/dialogue.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include "../../../harness/clock/native/state.h"

int main(int, char **arguments) {
    struct state *shared =
        mmap(NULL, sizeof *shared, PROT_READ, MAP_SHARED, open(getenv(STATE_VARIABLE), O_RDONLY), 0);
    int player = accept(open_port(arguments), NULL, NULL);
    /* So many that most of its time goes in the middle of a skip. */
    static struct pollfd watched[1000];
    for (int i = 0; i < 1000; i++) watched[i] = (struct pollfd){player, POLLIN, 0};
    for (long start = now_ms();;) {
        poll(watched, 1000, 1);
        if (!shared->solo.granted) dprintf(player, "%ld ", now_ms() - start);
    }
}
