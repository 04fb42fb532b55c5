/* Usage: game PORT FAULT_AT_START HOST. A game that breaks on request. The tests find lines by their comments. */
#include <arpa/inet.h>
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#define APART __attribute__((noinline))

void fail_in_library(int *nowhere);

static int *volatile nowhere;
static volatile int one = 1, sink;
static sigjmp_buf recovery;
static int player;

static void say(const char *text) { sink = (int)write(player, text, strlen(text)); }

static inline __attribute__((always_inline)) void heal(int *hp) {
    *hp += 1; /* null */
}

APART static void drink(void) {
    heal(nowhere); /* calls heal */
    sink++;
}

APART static void use_after_free(void) {
    int *volatile potion = malloc(sizeof *potion); /* allocated */
    free(potion);                                  /* freed */
    sink = *potion;                                /* used */
}

APART static void free_twice(void) {
    char *volatile name = malloc(5000), *volatile other = malloc(5000);
    free(name);
    free(name); /* freed twice */
    free(other);
}

APART static void overflow_number(void) {
    sink = INT_MAX + one; /* too big */
}

APART static int busy(void) { return one * 2; }

APART static void spin(void) {
    while (busy()) sink++; /* spins */
}

APART static void deadlock(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock); /* locks again */
    sink++;
}

static void lead(void);

APART static void follow(void) {
    if (one) lead(); /* follows */
    sink++;
}

APART static void lead(void) {
    if (one) follow(); /* leads */
    sink++;
}

APART static void smash(void) {
    char name[8], *volatile target = name;
    memset(target, 'A', 200 * one);
    abort(); /* smashed */
}

APART static void overrun(void) {
    char name[8];
    static char *volatile target;
    for (target = name;; target++) *target = 'A'; /* overruns */
}

APART static void leak(void) {
    for (int i = 0; i < 9; i++) nowhere = malloc(100); /* leaks */
    nowhere = NULL;
}

static void quit(int signal) { exit(0); }

static void crash(int signal) { drink(); /* crashes on request */ }

static void recover(int signal) { siglongjmp(recovery, 1); }

static void recover_and_quit(int number) {
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1)) drink();
    exit(1);
}

static void *in_thread(void *unused) {
    drink(); /* in a thread */
    return unused;
}

static void save_and_exit(int signal, siginfo_t *info, void *frame) {
    printf("Caught %d, code %d, at %p\n", signal, info->si_code, info->si_addr);
    exit(7);
}

static void die_again(int number) {
    puts("Saved the players");
    signal(number, SIG_DFL);
}

static void tell_actions(void) {
    struct sigaction old;
    sigaction(SIGSEGV, NULL, &old);
    int was_default = old.sa_handler == SIG_DFL && signal(SIGSEGV, recover) == SIG_DFL;
    sigaction(SIGSEGV, NULL, &old);
    say(was_default && old.sa_handler == recover && !(old.sa_flags & SA_SIGINFO) ? "As I set them" : "Odd");
}

#define ON(word) if (strcmp(command, word) == 0)

APART static void obey(const char *command) {
    pthread_t thread;
    ON("null") drink(); /* calls drink */
    ON("library") fail_in_library(nowhere); /* calls the library */
    ON("jump") ((void (*)(void))nowhere)(); /* jumps */
    ON("assert") assert(!one); /* asserts */
    ON("divide") sink = sink / (one - 1); /* divides */
    ON("exit") exit(3); /* exits */
    ON("recurse") lead(); /* recurses */
    ON("stop") raise(SIGSTOP); /* stops */
    ON("use after free") use_after_free();
    ON("free twice") free_twice();
    ON("too big") overflow_number();
    ON("spin") spin(); /* calls spin */
    ON("deadlock") deadlock(); /* calls deadlock */
    ON("smash") smash();
    ON("overrun") overrun();
    ON("leak") leak(), signal(SIGTERM, quit);
    ON("quit on SIGTERM") signal(SIGTERM, quit);
    ON("crash on SIGTERM") signal(SIGTERM, crash);
    ON("recover on SIGTERM") signal(SIGTERM, recover_and_quit);
    ON("thread") pthread_create(&thread, NULL, in_thread, NULL), pthread_join(thread, NULL);
    ON("helper") if (signal(SIGCHLD, SIG_IGN), !fork()) drink(); /* in a helper */
    if (strncmp(command, "say ", 4) == 0) printf("Ann says '%s'\n%s\n", command + 4, command + 4);
    ON("handle") sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = save_and_exit, .sa_flags = SA_SIGINFO}, NULL);
    ON("handle and return") signal(SIGSEGV, die_again);
    ON("actions") tell_actions();
    ON("recover") {
        signal(SIGSEGV, recover);
        if (!sigsetjmp(recovery, 1)) drink(); /* recovers */
        say("Recovered");
    }
    sink++;
}

static void play(void) {
    struct timeval left = {0, 0};
    for (char line[64];;) {
        fd_set readable;
        FD_ZERO(&readable);
        FD_SET(player, &readable);
        int ready = select(player + 1, &readable, NULL, NULL, &left);
        if (!ready) say("\r\nHP: 10/30> (round)"), left = (struct timeval){0, 300000};
        if (ready <= 0) continue;
        ssize_t size = read(player, line, sizeof line - 1);
        if (size <= 0) pause();
        line[size] = 0;
        line[strcspn(line, "\r")] = 0;
        obey(line); /* obeys */
        say("Done.\r\n");
    }
}

int main(int count, char **arguments) {
    for (int i = 1; i <= 20; i++) printf("Loading zone %d\n", i);
    obey(arguments[2]); /* at the start */
    struct sockaddr_in address = {AF_INET, htons(atoi(arguments[1])), {inet_addr(arguments[3])}};
    int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1)) return 1;
    puts("Listening on");
    player = accept(listener, NULL, NULL);
    say("Command: ");
    sink = (int)read(player, (char[64]){0}, 64);
    play(); /* plays */
}
