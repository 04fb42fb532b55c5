/* Wakes a thread in each way, and works on for a while. Prints whether that thread ran meanwhile. */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static _Atomic int steps;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static int channel[2];

static void *follow(void *) {
    steps++;
    pthread_mutex_lock(&mutex);
    pthread_cond_wait(&condition, &mutex);
    steps++;
    sem_wait(&semaphore);
    steps++;
    steps += read(channel[0], &(char){0}, 1);
    steps += poll(&(struct pollfd){channel[0], POLLIN, 0}, 1, -1);
    return NULL;
}

static void work_on(const char *way, int steps_before) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;) {
    }
    int overtook = steps > steps_before;
    sleep(1);
    printf("%s %s\n", way, overtook ? "overtook" : steps > steps_before ? "waited" : "never-ran");
}

int main(void) {
    setlinebuf(stdout);
    sem_init(&semaphore, 0, 0);
    if (pipe(channel) < 0) return 1;
    pthread_create(&(pthread_t){0}, NULL, follow, NULL);
    work_on("start", 0);
    pthread_cond_signal(&condition);
    work_on("condition", 1);
    sem_post(&semaphore);
    work_on("semaphore", 2);
    if (write(channel[1], "", 1) == 1) work_on("read", 3);
    if (write(channel[1], "", 1) == 1) work_on("poll", 4);
    puts("done");
    pause();
}
