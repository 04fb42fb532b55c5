/* Prints a value from each source of randomness, and some again from two children. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SHOW(name, filled)                             \
    do {                                               \
        unsigned long value = 0;                       \
        if ((filled)) printf("%s %lu\n", name, value); \
    } while (0)

int main(void) {
    SHOW("date", value = time(NULL));
    SHOW("getrandom", getrandom(&value, sizeof value, 0) > 0);
    SHOW("getentropy", getentropy(&value, sizeof value) == 0);
    SHOW("syscall", syscall(SYS_getrandom, &value, sizeof value, 0) > 0);
    SHOW("arc4random", value = arc4random());
    SHOW("open", read(open("/dev/urandom", O_RDONLY), &value, sizeof value) > 0);
    SHOW("fopen", fread(&value, sizeof value, 1, fopen("/dev/urandom", "rb")));
    SHOW("fileno", read(fileno(fopen("/dev/random", "rb")), &value, sizeof value) > 0);
    srand(time(NULL));
    SHOW("srand_time", value = rand());
    srand(time(NULL) ^ getpid());
    SHOW("srand_pid", value = rand());
    srandom(getpid());
    SHOW("srandom_pid", value = random());
    srand48(getpid());
    SHOW("srand48_pid", value = lrand48());
    for (int child = 0; child < 2; child++) {
        if (fork() == 0) {
            SHOW(child ? "second_child" : "first_child", getrandom(&value, sizeof value, 0) > 0);
            return 0;
        }
        wait(NULL);
    }
    SHOW("after_forks", getrandom(&value, sizeof value, 0) > 0);
    srand(42);
    SHOW("deliberate", value = rand());
    puts("done");
    pause();
}
