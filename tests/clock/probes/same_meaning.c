/* Does the thing that is named, which taking turns on one CPU could change. Prints how the last call ended. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t robust;
static sem_t semaphore;
static _Atomic int has_run;

static void ignore(int) {}

static void take_semaphore(int) { sem_wait(&semaphore); }

static void start(void *(*work)(void *)) { pthread_create(&(pthread_t){0}, NULL, work, NULL); }

static int child_ends_during_wait(void) {
    signal(SIGCHLD, ignore);
    if (fork() == 0) {
        while (clock() < CLOCKS_PER_SEC / 5) {
        }
        _exit(0);
    }
    return sem_timedwait(&semaphore, &(struct timespec){time(NULL) + 5, 0}) ? errno : 0;
}

static int poll_while_handler_waits(int milliseconds) {
    sem_post(&semaphore);
    signal(SIGALRM, take_semaphore);
    alarm(1);
    return poll(NULL, 0, milliseconds) ? errno : 0;
}

static int handler_waits_during_sleep(void) { return poll_while_handler_waits(3000); }

static int handler_waits_during_endless_sleep(void) { return poll_while_handler_waits(-1); }

static void *die_holding(void *) {
    pthread_mutex_lock(&robust);
    return NULL;
}

static void *hand_on(void *) {
    pthread_mutex_lock(&robust);
    sleep(2);
    pthread_mutex_unlock(&robust);
    for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) {
    }
    return die_holding(NULL);
}

static int owner_dies(void) {
    start(hand_on);
    sleep(1);
    return pthread_mutex_lock(&robust);
}

static int beyond_recovery(void) {
    start(die_holding);
    sleep(1);
    pthread_mutex_lock(&robust);
    pthread_mutex_unlock(&robust);
    pthread_mutex_lock(&robust);
    return pthread_mutex_lock(&robust);
}

static void *note_run(void *) {
    has_run = 1;
    return NULL;
}

static int yields_to_a_new_thread(void) {
    start(note_run);
    while (!has_run) {
        sem_post(&semaphore);
        sem_wait(&semaphore);
        sched_yield();
    }
    return 0;
}

int main(int, char **arguments) {
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &kind);
    sem_init(&semaphore, 0, 0);
#define OFFER(thing) \
    if (!strcmp(arguments[1], #thing)) printf("ended with %d\n", thing())
    OFFER(child_ends_during_wait);
    OFFER(handler_waits_during_sleep);
    OFFER(handler_waits_during_endless_sleep);
    OFFER(owner_dies);
    OFFER(beyond_recovery);
    OFFER(yields_to_a_new_thread);
    for (;;) pause();
}
