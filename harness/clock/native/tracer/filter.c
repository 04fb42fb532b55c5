/* The seccomp filter, which chooses the system calls at which a thread stops for the tracer. */
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include "tracer.h"

static const int always_stopping[] = {
    SYS_clock_gettime,   SYS_gettimeofday, SYS_time,           SYS_getrandom,      SYS_rt_sigreturn,
    SYS_alarm,           SYS_setitimer,    SYS_getitimer,      SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_timer_create, SYS_timer_settime,  SYS_timer_gettime,  SYS_timer_getoverrun,
    SYS_timer_delete,    SYS_socket,       SYS_listen,         SYS_connect,        SYS_accept,
    SYS_accept4,         SYS_setsockopt,   SYS_io_uring_setup, SYS_read,           SYS_readv,
    SYS_recvfrom,        SYS_recvmsg,      SYS_write,          SYS_writev,         SYS_sendto,
    SYS_sendmsg,
};

static struct sock_filter program[512];
static unsigned short length;

static void add(unsigned short code, unsigned value, unsigned char if_true, unsigned char if_false) {
    program[length++] = (struct sock_filter){code, if_true, if_false, value};
}

static void load(size_t offset) { add(BPF_LD | BPF_W | BPF_ABS, (unsigned)offset, 0, 0); }

static void skip_unless(long value, unsigned char skipped) {
    add(BPF_JMP | BPF_JEQ | BPF_K, (unsigned)value, 0, skipped);
}

static void decide(unsigned verdict) { add(BPF_RET | BPF_K, verdict, 0, 0); }

static void stop_at(long number) {
    skip_unless(number, 1);
    decide(SECCOMP_RET_TRACE);
}

/* An argument is loaded in two halves. */
static void stop_unless_zero(long number, int argument) {
    size_t offset = offsetof(struct seccomp_data, args) + (size_t)argument * sizeof(uint64_t);
    skip_unless(number, 6);
    load(offset);
    skip_unless(0, 3);
    load(offset + sizeof(uint32_t));
    skip_unless(0, 1);
    decide(SECCOMP_RET_ALLOW);
    decide(SECCOMP_RET_TRACE);
}

bool install_filter(void) {
    load(offsetof(struct seccomp_data, arch));
    add(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0);
    decide(SECCOMP_RET_ALLOW);
    load(offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < sizeof always_stopping / sizeof *always_stopping; i++) stop_at(always_stopping[i]);
    if (state->settings.one_cpu) {
        stop_at(SYS_futex);
        stop_at(SYS_rt_sigsuspend);
        stop_at(SYS_sched_yield);
        stop_at(SYS_sched_getaffinity);
    }
    for (const struct timed_call *call = timed_calls; call->name; call++)
        stop_unless_zero(call->number, call->argument);
    decide(SECCOMP_RET_ALLOW);
    /* Some kernels would otherwise slow the program down, against attacks on a sandbox. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           kernel_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                       (long)&(struct sock_fprog){length, program}, 0, 0, 0) == 0;
}
