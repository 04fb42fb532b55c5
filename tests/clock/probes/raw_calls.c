/* Usage: raw_calls HOW --port N
 * Linked against the C library, but listens or waits behind its back. */
#include "../../servers/dialogue.h"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

static long raw_call(long number, long a, long b, long c) {
#ifdef __x86_64__
    register long r10 __asm__("r10") = 0;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = 0;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
#endif
}

int main(int, char **arguments) {
    const char *how = arguments[1];
    if (!strcmp(how, "listen")) {
        struct sockaddr_in address = {AF_INET, htons(atoi(arguments[3])), {htonl(INADDR_LOOPBACK)}, {0}};
        int listener = socket(AF_INET, SOCK_STREAM, 0);
        if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0) return 1;
        raw_call(SYS_listen, listener, 1, 0);
        puts("Listening on");
        pause();
    }
    accept(open_port(arguments), NULL, NULL);
    sleep(3);
    long result[16] = {0};
    struct timespec long_time = {600, 0}, short_time = {0, 20000000};
    if (!strcmp(how, "nanosleep")) raw_call(SYS_nanosleep, (long)&long_time, 0, 0);
    if (!strcmp(how, "ppoll")) raw_call(SYS_ppoll, 0, 0, (long)&long_time);
    while (!strcmp(how, "short")) raw_call(SYS_nanosleep, (long)&short_time, 0, 0);
    if (!strcmp(how, "timerfd")) raw_call(SYS_timerfd_create, CLOCK_MONOTONIC, 0, 0);
    if (!strcmp(how, "io_uring") && raw_call(SYS_io_uring_setup, 1, (long)result, 0) < 0) puts("forbidden");
    if (!strcmp(how, "resolver")) {
        struct pollfd name_server = {socket(AF_INET, SOCK_DGRAM, 0), POLLIN, 0};
        raw_call(SYS_ppoll, (long)&name_server, 1, (long)&long_time);
    }
    pause();
}
