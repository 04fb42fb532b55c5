/* Randomness that follows from the seed. It makes secrets predictable: for test servers only. */
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "library.h"

static uint64_t stream_key;
static _Atomic uint64_t words_drawn;
static PER_THREAD bool pid_was_read;

void start_random_stream(uint64_t key) {
    /* Inverted, to keep the stream apart from the keys that the process gives its children. */
    stream_key = ~key;
    words_drawn = 0;
}

static uint64_t draw(void) { return derive_key(stream_key, ++words_drawn); }

void fill_random(void *buffer, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = draw();
        memcpy((char *)buffer + done, &word, size - done < sizeof word ? size - done : sizeof word);
    }
}

EXPORT ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    return syscall(SYS_getrandom, buffer, size, (long)flags, 0L, 0L, 0L);
}

EXPORT int getentropy(void *buffer, size_t size) {
    if (size > 256) return fail_with(EIO);
    return getrandom(buffer, size, 0) < 0 ? -1 : 0;
}

EXPORT void arc4random_buf(void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = getrandom((char *)buffer + done, size - done, 0);
        if (got > 0) done += (size_t)got;
    }
}

EXPORT uint32_t arc4random(void) {
    uint32_t value;
    arc4random_buf(&value, sizeof value);
    return value;
}

EXPORT uint32_t arc4random_uniform(uint32_t bound) {
    uint64_t value;
    arc4random_buf(&value, sizeof value);
    return bound ? (uint32_t)(value % bound) : 0;
}

/* A seed made from the time is fixed already, and a deliberate one must be kept. Only a seed given just after
 * reading the pid is replaced. The pid itself has to stay true, for signals and pid files. */
EXPORT pid_t getpid(void) {
    pid_was_read = true;
    return known_pid(own_pid());
}

void forget_pid_read(void) { pid_was_read = false; }

static long repeatable(long seed) {
    static PER_THREAD long replaced, replacement;
    if (!stepping()) return seed;
    if (pid_was_read) {
        replaced = seed;
        replacement = (long)(draw() >> 33);
        forget_pid_read();
    }
    /* One seed is often given to several generators. */
    return replacement && (unsigned)seed == (unsigned)replaced ? replacement : seed;
}

EXPORT void srand(unsigned seed) { REAL(srand)((unsigned)repeatable(seed)); }

EXPORT void srandom(unsigned seed) { REAL(srandom)((unsigned)repeatable(seed)); }

EXPORT void srand48(long seed) { REAL(srand48)(repeatable(seed)); }
