/* Wakes a thread in each way, and works on for a while. Prints whether that thread ran meanwhile. */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static _Atomic int steps;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, held = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static int channel[2];

static void ignore(int) {}

static void *follow(void *) {
    steps++;
    pthread_mutex_lock(&mutex);
    pthread_cond_wait(&condition, &mutex);
    steps++;
    sem_wait(&semaphore);
    steps++;
    steps += read(channel[0], &(char){0}, 1);
    steps += poll(&(struct pollfd){channel[0], POLLIN, 0}, 1, -1);
    sem_wait(&semaphore);
    pthread_mutex_lock(&held);
    steps++;
    pthread_cond_timedwait(&condition, &held, &(struct timespec){time(NULL) + 2, 0});
    steps++;
    sigsuspend(&(sigset_t){0});
    steps++;
    while (sem_wait(&semaphore) == 0) steps++;
    return NULL;
}

static void work_for(clock_t span) {
    for (clock_t end = clock() + span; clock() < end;) {
    }
}

static void work_on(const char *way, int steps_before) {
    work_for(CLOCKS_PER_SEC / 50);
    int overtook = steps > steps_before;
    sleep(1);
    printf("%s %s\n", way, overtook ? "overtook" : steps > steps_before ? "waited" : "never-ran");
}

/* Whether it gets its own post back must not depend on how soon it asks. */
static bool takes_back(clock_t delay) {
    sem_post(&semaphore);
    work_for(delay);
    bool got_it = sem_timedwait(&semaphore, &(struct timespec){time(NULL) + 1, 0}) == 0;
    sleep(1);
    return got_it;
}

int main(void) {
    setlinebuf(stdout);
    sem_init(&semaphore, 0, 0);
    if (pipe(channel) < 0) return 1;
    signal(SIGUSR1, ignore);
    pthread_t follower;
    pthread_create(&follower, NULL, follow, NULL);
    work_on("start", 0);
    pthread_cond_signal(&condition);
    work_on("condition", 1);
    sem_post(&semaphore);
    work_on("semaphore", 2);
    if (write(channel[1], "", 1) == 1) work_on("read", 3);
    if (write(channel[1], "", 1) == 1) work_on("poll", 4);

    pthread_mutex_lock(&held);
    sem_post(&semaphore);
    sleep(1);
    pthread_mutex_unlock(&held);
    work_on("mutex", 5);
    pthread_mutex_lock(&held);
    sleep(3);
    pthread_mutex_unlock(&held);
    work_on("mutex-after-time-out", 6);
    pthread_kill(follower, SIGUSR1);
    work_on("signal", 7);

    int times = 0;
    for (int i = 0; i < 20; i++) times += takes_back(i % 2 * CLOCKS_PER_SEC / 100);
    printf("own-post %s\n", times % 20 ? "raced" : "waited");
    puts("done");
    pause();
}
