/* Times out in each way that a program can, and prints: name, milliseconds taken, whether the result was
 * right. */
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

enum { SECONDS = 700 }; /* far longer than the test would wait for a real one */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAIT_BITSET = 9 }; /* musl-gcc has no kernel headers */
#define SPAN (&(struct timespec){SECONDS, 0})
#define SPAN_AS_TIMEVAL (&(struct timeval){SECONDS, 0})
#define DEADLINE(clock) (&(struct timespec){now(clock).tv_sec + SECONDS, now(clock).tv_nsec})
#define FAILS(call, error) ((call) == -1 && errno == (error))
#define CHECK(name, right)                                                                  \
    do {                                                                                    \
        long start = milliseconds();                                                        \
        bool was_right = (right);                                                           \
        printf("%s %ld %s\n", name, milliseconds() - start, was_right ? "right" : "wrong"); \
    } while (0)

static pthread_mutex_t held_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t held_rwlock = PTHREAD_RWLOCK_INITIALIZER;
static sigset_t everything, nothing, user_signal;
static sem_t posted;
static int quiet[2];

static struct timespec now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time;
}

static long milliseconds(void) {
    return now(CLOCK_MONOTONIC).tv_sec * 1000 + now(CLOCK_MONOTONIC).tv_nsec / 1000000;
}

static void ignore(int) {}

static void post(union sigval value) { sem_post(value.sival_ptr); }

static void *hold_locks(void *) {
    pthread_sigmask(SIG_SETMASK, &everything, NULL);
    pthread_mutex_lock(&held_mutex);
    pthread_rwlock_wrlock(&held_rwlock);
    sem_post(&posted);
    for (;;) pause();
    return NULL;
}

static void check_sleeps(void) {
    struct timespec left;
    CHECK("sleep", sleep(SECONDS) == 0);
    CHECK("usleep", usleep(SECONDS * 1000000) == 0);
    CHECK("nanosleep", nanosleep(SPAN, NULL) == 0);
    CHECK("thrd_sleep", thrd_sleep(SPAN, NULL) == 0);
    CHECK("clock_nanosleep",
          clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, DEADLINE(CLOCK_REALTIME), NULL) == 0);
    CHECK("sigtimedwait", FAILS(sigtimedwait(&everything, NULL, SPAN), EAGAIN));
    alarm(SECONDS);
    CHECK("interrupted_sleep",
          FAILS(nanosleep(&(struct timespec){SECONDS + 5, 0}, &left), EINTR) && left.tv_sec == 5);
}

static void check_polls(void) {
    fd_set set;
    FD_ZERO(&set);
    FD_SET(quiet[0], &set);
    CHECK("select",
          select(quiet[0] + 1, &set, NULL, NULL, SPAN_AS_TIMEVAL) == 0 && !FD_ISSET(quiet[0], &set));
    CHECK("pselect", pselect(0, NULL, NULL, NULL, SPAN, &everything) == 0);
    struct pollfd polled = {quiet[0], POLLIN, POLLIN};
    CHECK("poll", poll(&polled, 1, SECONDS * 1000) == 0 && !polled.revents);
    CHECK("ppoll", ppoll(&polled, 1, SPAN, &everything) == 0);
    struct epoll_event event;
    int events = epoll_create1(0);
    CHECK("epoll_wait", epoll_wait(events, &event, 1, SECONDS * 1000) == 0);
    CHECK("epoll_pwait", epoll_pwait(events, &event, 1, SECONDS * 1000, &everything) == 0);
#ifdef __GLIBC__
    CHECK("epoll_pwait2", epoll_pwait2(events, &event, 1, SPAN, &everything) == 0);
#endif
}

static void check_system_calls(void) {
    struct timespec left = {SECONDS, 0};
    struct epoll_event event;
    CHECK("call_pselect6", syscall(SYS_pselect6, 0, 0, 0, 0, &left, 0) == 0 && left.tv_sec == 0);
    CHECK("call_ppoll", syscall(SYS_ppoll, 0, 0, SPAN, &everything, 8) == 0);
    CHECK("call_epoll_pwait",
          syscall(SYS_epoll_pwait, epoll_create1(0), &event, 1, SECONDS * 1000, 0, 8) == 0);
    CHECK("call_sigtimedwait", FAILS(syscall(SYS_rt_sigtimedwait, &everything, 0, SPAN, 8), EAGAIN));
    syscall(SYS_setitimer, ITIMER_REAL, &(struct itimerval){.it_value = {SECONDS, 0}}, 0);
    CHECK("call_setitimer", FAILS(pause(), EINTR));
    CHECK("call_io_uring", FAILS(syscall(SYS_io_uring_setup, 1, (long[16]){0}), ENOSYS) && !sleep(SECONDS));
}

static void check_locks(pthread_t holder) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t plain = PTHREAD_COND_INITIALIZER, monotonic;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&monotonic, &attributes);
    pthread_mutex_lock(&mutex);
    const clockid_t date = CLOCK_REALTIME, steady = CLOCK_MONOTONIC;
    CHECK("cond_timedwait", pthread_cond_timedwait(&plain, &mutex, DEADLINE(date)) == ETIMEDOUT);
    CHECK("cond_timedwait_monotonic",
          pthread_cond_timedwait(&monotonic, &mutex, DEADLINE(steady)) == ETIMEDOUT);
    CHECK("cnd_timedwait", cnd_timedwait((cnd_t *)&plain, (mtx_t *)&mutex, DEADLINE(date)) == thrd_timedout);
    CHECK("mutex_timedlock", pthread_mutex_timedlock(&held_mutex, DEADLINE(date)) == ETIMEDOUT);
    CHECK("rwlock_timedrdlock", pthread_rwlock_timedrdlock(&held_rwlock, DEADLINE(date)) == ETIMEDOUT);
    CHECK("timedjoin", pthread_timedjoin_np(holder, NULL, DEADLINE(date)) == ETIMEDOUT);
    CHECK("sem_timedwait", FAILS(sem_timedwait(&posted, DEADLINE(date)), ETIMEDOUT));
#ifdef __GLIBC__
    CHECK("cond_clockwait", pthread_cond_clockwait(&plain, &mutex, steady, DEADLINE(steady)) == ETIMEDOUT);
    CHECK("mutex_clocklock", pthread_mutex_clocklock(&held_mutex, steady, DEADLINE(steady)) == ETIMEDOUT);
    CHECK("rwlock_clockwrlock",
          pthread_rwlock_clockwrlock(&held_rwlock, steady, DEADLINE(steady)) == ETIMEDOUT);
    CHECK("sem_clockwait", FAILS(sem_clockwait(&posted, steady, DEADLINE(steady)), ETIMEDOUT));
#endif
    int word = 0;
    CHECK("futex", FAILS(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, SPAN), ETIMEDOUT));
    CHECK("futex_bitset",
          FAILS(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, 0, DEADLINE(steady), 0, ~0), ETIMEDOUT));
}

static void check_sockets(void) {
    static char bytes[65536];
    setsockopt(quiet[0], SOL_SOCKET, SO_RCVTIMEO, SPAN_AS_TIMEVAL, sizeof(struct timeval));
    setsockopt(quiet[0], SOL_SOCKET, SO_SNDTIMEO, SPAN_AS_TIMEVAL, sizeof(struct timeval));
    CHECK("recv", FAILS(recv(quiet[0], bytes, 1, 0), EAGAIN));
    CHECK("read", FAILS(read(quiet[0], bytes, 1), EAGAIN));
    while (send(quiet[0], bytes, sizeof bytes, MSG_DONTWAIT) > 0) {
    }
    CHECK("write", FAILS(write(quiet[0], bytes, sizeof bytes), EAGAIN));
    struct sockaddr_in loopback = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&loopback, sizeof loopback) == 0) listen(listener, 1);
    setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, SPAN_AS_TIMEVAL, sizeof(struct timeval));
    CHECK("accept", FAILS(accept(listener, NULL, NULL), EAGAIN));
}

static void check_timers(void) {
    CHECK("alarm", alarm(5) == 0 && alarm(SECONDS) == 5 && FAILS(pause(), EINTR));
    setitimer(ITIMER_REAL, &(struct itimerval){{SECONDS / 2, 0}, {SECONDS / 2, 0}}, NULL);
    CHECK("setitimer",
          FAILS(sigsuspend(&nothing), EINTR) && FAILS(pause(), EINTR) && alarm(0) == SECONDS / 2);

    timer_t timer;
    siginfo_t info;
    struct itimerspec once = {.it_value = {SECONDS, 0}};
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_int = 7};
    sigprocmask(SIG_BLOCK, &user_signal, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &once, NULL);
    CHECK("timer_create", sigwaitinfo(&user_signal, &info) == SIGUSR1 && info.si_value.sival_int == 7);

    event = (struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &posted};
    event.sigev_notify_function = post;
    timer_create(CLOCK_REALTIME, &event, &timer);
    timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){.it_value = *DEADLINE(CLOCK_REALTIME)}, NULL);
    CHECK("timer_create_thread", sem_wait(&posted) == 0 && timer_delete(timer) == 0);

    uint64_t count;
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(dup(fd), 0, &once, NULL);
    CHECK("timerfd", read(fd, &count, sizeof count) == sizeof count && count == 1);
    timerfd_settime(fd, 0, &(struct itimerspec){{SECONDS / 7, 0}, {SECONDS / 7, 0}}, NULL);
    CHECK("timerfd_unread", !sleep(SECONDS) && read(fd, &count, sizeof count) == sizeof count && count == 7);
}

int main(void) {
    setlinebuf(stdout);
    sigfillset(&everything);
    sigaddset(&user_signal, SIGUSR1);
    signal(SIGALRM, ignore);
    socketpair(AF_UNIX, SOCK_STREAM, 0, quiet);
    sem_init(&posted, 0, 0);
    pthread_t holder;
    pthread_create(&holder, NULL, hold_locks, NULL);
    sem_wait(&posted);
    check_sleeps();
    check_polls();
    check_system_calls();
    check_locks(holder);
    check_sockets();
    check_timers();
    puts("done");
    pause();
}
