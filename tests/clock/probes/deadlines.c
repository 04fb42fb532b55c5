/* Prints the date, and then waits in each way until 20 ms after what the calendar shows. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum { SPAN = 20000000, FUTEX_WAIT_UNTIL_DATE = 9 | 256 };

static long long read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

#define CHECK(name, clock, wait)                                                           \
    do {                                                                                   \
        long long start = read_clock(CLOCK_MONOTONIC), end = read_clock(clock) + SPAN;     \
        struct timespec deadline = {end / 1000000000, end % 1000000000};                   \
        wait;                                                                              \
        printf(name " %s\n", read_clock(CLOCK_MONOTONIC) - start < SPAN ? "early" : "waited"); \
    } while (0)

static void wait_on_condition(clockid_t clock, const struct timespec *deadline) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_init(&condition, &attributes);
    pthread_mutex_lock(&mutex);
    pthread_cond_timedwait(&condition, &mutex, deadline);
}

static void wait_on_timerfd(clockid_t clock, const struct timespec *deadline) {
    int fd = timerfd_create(clock, 0);
    timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = *deadline}, NULL);
    read(fd, &(uint64_t){0}, sizeof(uint64_t));
}

static void wait_on_timer(const struct timespec *deadline) {
    sigset_t alarms;
    timer_t timer;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarms, NULL);
    timer_create(CLOCK_REALTIME, NULL, &timer);
    timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){.it_value = *deadline}, NULL);
    sigwait(&alarms, &(int){0});
}

int main(void) {
    struct timeval day;
    struct timespec raw;
    sem_t never;
    setvbuf(stdout, NULL, _IOLBF, 0);
    sem_init(&never, 0, 0);
    gettimeofday(&day, NULL);
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &raw);
    printf("date %ld %ld %ld\n", (long)time(NULL), (long)day.tv_sec, (long)raw.tv_sec);
    CHECK("condition", CLOCK_REALTIME, wait_on_condition(CLOCK_REALTIME, &deadline));
    CHECK("monotonic_condition", CLOCK_MONOTONIC, wait_on_condition(CLOCK_MONOTONIC, &deadline));
    CHECK("semaphore", CLOCK_REALTIME, sem_timedwait(&never, &deadline));
    CHECK("sleep", CLOCK_REALTIME, clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL));
    CHECK("futex", CLOCK_REALTIME, syscall(SYS_futex, &(int){0}, FUTEX_WAIT_UNTIL_DATE, 0, &deadline, NULL, ~0));
    CHECK("timerfd", CLOCK_REALTIME, wait_on_timerfd(CLOCK_REALTIME, &deadline));
    CHECK("monotonic_timerfd", CLOCK_MONOTONIC, wait_on_timerfd(CLOCK_MONOTONIC, &deadline));
    CHECK("timer", CLOCK_REALTIME, wait_on_timer(&deadline));
    puts("done");
}
