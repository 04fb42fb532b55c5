/* Linked against the C library, but listens and sleeps by its own system calls, as a Go program does. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>

static void raw_call(long number, long first, long second) {
#ifdef __x86_64__
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1) : "memory");
#endif
}

int main(int count, char **arguments) {
    struct sockaddr_in address = {AF_INET, htons(atoi(arguments[count - 1])), {htonl(INADDR_LOOPBACK)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0) return 1;
    raw_call(SYS_listen, listener, 1);
    puts("Listening on");
    for (;;) raw_call(SYS_nanosleep, (long)&(struct timespec){5, 0}, 0);
}
