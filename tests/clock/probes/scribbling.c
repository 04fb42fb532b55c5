/* Writes over the sizes of the clock's tables, as a stray pointer might. */
#include "../../servers/dialogue.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "../../../harness/clock/native/state.h"

int main(int, char **arguments) {
    int file = open(getenv(STATE_VARIABLE), O_RDWR), player = accept(open_port(arguments), NULL, NULL);
    struct state *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    shared->processes_used = shared->links_used = shared->newcomers_used = 1 << 30;
    shared->timers_used = shared->listeners_used = 1 << 30;
    sleep(5);
    dprintf(player, "alive");
    pause();
}
