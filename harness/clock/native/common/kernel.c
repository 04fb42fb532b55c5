/* System calls that bypass the C library, whose syscall() the library replaces. */
#include <sys/stat.h>

#include "common.h"

long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#else
#error "The stepped clock supports x86-64 and aarch64"
#endif
}

int own_pid(void) { return (int)kernel_call(SYS_getpid, 0, 0, 0, 0, 0, 0); }

int own_tid(void) { return (int)kernel_call(SYS_gettid, 0, 0, 0, 0, 0, 0); }

int own_parent(void) { return (int)kernel_call(SYS_getppid, 0, 0, 0, 0, 0, 0); }

struct timespec read_real(clockid_t clock) {
    struct timespec now = {0};
    kernel_call(SYS_clock_gettime, clock, (long)&now, 0, 0, 0, 0);
    return now;
}

struct file_id file_behind(int fd) {
    struct stat status;
    if (kernel_call(SYS_fstat, fd, (long)&status, 0, 0, 0, 0) < 0) return (struct file_id){0, 0};
    return (struct file_id){status.st_dev, status.st_ino};
}
