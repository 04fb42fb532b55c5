/* Usage: never_asleep TICKS [hidden]
 * Each tick makes waits whose deadline has passed. The kernel shows the thread as sleeping in them, though it
 * never leaves its CPU. Prints in how many ticks time moved meanwhile. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int, char **arguments) {
    if (strcmp(arguments[2], "hidden") == 0) prctl(PR_SET_DUMPABLE, 0);
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never_signalled = PTHREAD_COND_INITIALIZER;
    sem_t never_posted;
    sem_init(&never_posted, 0, 0);
    pthread_mutex_lock(&mutex);
    int slips = 0;
    for (int tick = 0; tick < atoi(arguments[1]); tick++) {
        struct timespec before, after;
        sleep(1);
        clock_gettime(CLOCK_REALTIME, &before);
        for (int i = 0; i < 5000; i++) {
            pthread_cond_timedwait(&never_signalled, &mutex, &before);
            sem_timedwait(&never_posted, &before);
        }
        clock_gettime(CLOCK_REALTIME, &after);
        slips += memcmp(&before, &after, sizeof before) != 0;
    }
    printf("%d slips\n", slips);
    pause();
}
