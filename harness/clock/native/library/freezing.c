/* A frozen process, which makes copies of itself on the sidecar's orders.
 *
 * Every thread waits in the handler of the wake signal, so the kernel has left its registers on its own stack.
 * The main thread forks. In the copy each of those stacks gets a new thread, and all return from the handler.
 * Any lock may be held meanwhile, so nothing here calls the C library. */
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "library.h"

#define CALL_WITH(number, a, b, c, d, ...) kernel_call(number, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)
#define CALL(name, ...) CALL_WITH(SYS_##name, __VA_ARGS__, 0, 0, 0)

static _Atomic int is_released;

void await_release(void) {
    while (!is_released) CALL(futex, &is_released, FUTEX_WAIT_PRIVATE, 0);
}

#ifdef __x86_64__
static struct thread {
    void *frame; /* the kernel's, for the signal */
    pthread_t handle;
    void *local_storage, *robust_list;
    size_t robust_size;
    int *tid_address;
    char name[16];
} threads[MAX_FROZEN_THREADS];
static _Atomic int parked;
static struct frozen *self;

/* What a fork does not pass on, or a template must change. */
struct kernel_action {
    long handler, flags, restorer, mask;
};
static struct kernel_action on_child;
static struct itimerval cpu_timers[2];

int tid_of_revived(pthread_t handle) {
    /* The C library keeps the old tid, as it owns locks by it. */
    for (int i = 0; is_released && own_pid() == self->copy && i < self->thread_count; i++)
        if (threads[i].handle == handle && (!i || *threads[i].tid_address == self->tids[i]))
            return self->copy_tids[i];
    return 0;
}

static void describe(struct thread *thread, void *frame) {
    thread->frame = frame;
    thread->handle = pthread_self();
    __asm__("mov %%fs:0, %0" : "=r"(thread->local_storage));
    CALL(prctl, PR_GET_TID_ADDRESS, &thread->tid_address);
    CALL(prctl, PR_GET_NAME, thread->name);
    CALL(get_robust_list, 0, &thread->robust_list, &thread->robust_size);
}

static void resume(struct thread *thread) {
    CALL(set_robust_list, thread->robust_list, thread->robust_size);
    CALL(prctl, PR_SET_NAME, thread->name);
    await_release();
    __asm__ volatile("mov %0, %%rsp; syscall" : : "r"(thread->frame), "a"(SYS_rt_sigreturn) : "memory");
}

/* It runs `resume` on the thread's old stack, below the frame. */
static long revive(struct thread *thread) {
    long flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                 CLONE_SETTLS | CLONE_CHILD_CLEARTID;
    long result = SYS_clone, stack = ((long)thread->frame - 256) & -16;
    register void *r10 __asm__("r10") = thread->tid_address, *r8 __asm__("r8") = thread->local_storage;
    register void *r12 __asm__("r12") = thread, *r13 __asm__("r13") = resume;
    __asm__ volatile("syscall; test %%eax, %%eax; jnz 1f; mov %%r12, %%rdi; call *%%r13; 1:"
                     : "+a"(result)
                     : "D"(flags), "S"(stack), "d"(0), "r"(r10), "r"(r8), "r"(r12), "r"(r13)
                     : "rcx", "r11", "memory");
    return result;
}

/* In their old order, which breaks ties between timers. */
static long revive_all(void) {
    self->copy = self->copy_tids[0] = own_pid();
    CALL(set_tid_address, threads[0].tid_address);
    CALL(set_robust_list, threads[0].robust_list, threads[0].robust_size);
    CALL(rt_sigaction, SIGCHLD, &on_child, NULL, sizeof on_child.mask);
    CALL(setitimer, ITIMER_VIRTUAL, &cpu_timers[0]);
    CALL(setitimer, ITIMER_PROF, &cpu_timers[1]);
    allow_inspection();
    for (int i = 1; i < self->thread_count; i++) {
        long tid = threads[i].tid_address ? revive(&threads[i]) : -ENOSYS;
        if (tid < 0) return tid;
        self->copy_tids[i] = (int)tid;
    }
    return 0;
}

static long move_descriptor(long from, long to, bool close_on_exec) {
    if (from != to) {
        CALL(dup3, from, to);
        CALL(close, from);
    }
    return CALL(fcntl, to, F_SETFD, close_on_exec);
}

/* Its parent then sees what it would have seen of the copy. */
static void end_with(int status) {
    if (WIFSIGNALED(status)) {
        long signal = WTERMSIG(status), mask = 1L << (signal - 1);
        CALL(prctl, PR_SET_DUMPABLE, 0);
        CALL(rt_sigaction, signal, &(struct kernel_action){0}, NULL, sizeof mask);
        CALL(rt_sigprocmask, SIG_UNBLOCK, &mask, NULL, sizeof mask);
        CALL(kill, own_pid(), signal);
    }
    CALL(exit_group, WEXITSTATUS(status));
}

static void start_proxies(void) {
    struct snapshot *snapshot = own_snapshot();
    for (struct frozen *child = snapshot->processes; child < snapshot->processes + snapshot->count; child++) {
        if (child->parent != self->pid) continue;
        long proxy = CALL(clone, SIGCHLD);
        if (proxy < 0) CALL(exit_group, 1);
        if (proxy) {
            child->proxy = (int)proxy;
            continue;
        }
        CALL(close, self->channel);
        allow_inspection();
        while (!child->has_ended) CALL(futex, &child->has_ended, FUTEX_WAIT, 0);
        end_with(child->status);
    }
}

/* Each that ends leaves its own children to us. */
static void kill_children(void) {
    static char list[4096];
    for (bool found = true; found;) {
        long fd = CALL(openat, AT_FDCWD, "/proc/thread-self/children", O_RDONLY);
        long size = CALL(read, fd, list, sizeof list);
        CALL(close, fd);
        found = false;
        for (int i = 0, pid = 0; i < size; i++) {
            if (list[i] == ' ' && !find_frozen(own_snapshot(), pid)) {
                CALL(kill, pid, SIGKILL);
                CALL(wait4, pid, NULL, __WALL);
                found = true;
            }
            pid = list[i] == ' ' ? 0 : pid * 10 + list[i] - '0';
        }
    }
}

static int outlive(long copy) {
    struct snapshot *snapshot = own_snapshot();
    int status = 0;
    for (long ended = 0; ended != copy && (ended = CALL(wait4, -1, &status, __WALL)) > 0;)
        if (state) note_status((int)ended, status);
    if (snapshot->is_command || snapshot->fate == FATE_DISCARDED) return status;
    if (!find_frozen(snapshot, self->parent)) {
        set_fate(snapshot, FATE_LOST);
        end_with(status);
    }
    self->status = status;
    self->has_ended = true;
    CALL(futex, &self->has_ended, FUTEX_WAKE, 1);
    while (snapshot->fate == FATE_PLAYING) CALL(futex, &snapshot->fate, FUTEX_WAIT, FATE_PLAYING);
    if (snapshot->fate == FATE_LOST) CALL(exit_group, 0);
    return status;
}

/* Returns only in a copy. */
static void obey(int channel) {
    struct order order;
    long error = 0;
    for (int passed; receive_order(channel, &order, &passed);) {
        long result = 0;
        switch (order.kind) {
        case ORDER_GIVE:
            send_order(channel, order, (int)order.fd);
            break;
        case ORDER_CLOSE:
            known_descriptor((int)order.fd); /* which drops a note that is out of date */
            CALL(close, order.fd);
            break;
        case ORDER_COPY:
            /* Not fork(), whose handlers would tell the runtime that its other threads are gone. */
            if ((result = CALL(clone, SIGCHLD)) < 0) CALL(exit_group, 1);
            if (result)
                send_order(channel, (struct order){ORDER_COPY, .a = outlive(result)}, -1);
            else
                start_proxies();
            break;
        case ORDER_CLEAR:
            kill_children();
            send_order(channel, order, -1);
            break;
        case ORDER_TAKE:
            result = move_descriptor(passed, order.fd, order.a);
            note_replaced((int)order.fd);
            break;
        case ORDER_WATCH:
            result = CALL(epoll_ctl, order.fd, EPOLL_CTL_ADD, order.a,
                          (&(struct epoll_event){(uint32_t)order.b, {.u64 = (uint64_t)order.c}}));
            /* tokio holds its epoll under two descriptors, and each lists all that it watches. */
            if (result == -EEXIST) result = 0;
            break;
        case ORDER_LOCK:
            result = CALL(fcntl, order.fd, F_SETLK,
                          (&(struct flock){.l_type = (short)order.a, .l_start = order.b, .l_len = order.c}));
            break;
        case ORDER_REVIVE:
            send_order(channel, (struct order){ORDER_REVIVE, .a = error ? error : revive_all()}, -1);
            break;
        case ORDER_GO:
            CALL(close, channel);
            is_released = true;
            CALL(futex, &is_released, FUTEX_WAKE_PRIVATE, INT_MAX);
            return;
        }
        if (result < 0) error = result;
    }
    CALL(exit_group, 1); /* No template outlives its sidecar. */
}

static void become_template(void) {
    for (int seen; (seen = parked) < self->thread_count - 1;) CALL(futex, &parked, FUTEX_WAIT_PRIVATE, seen);
    CALL(prctl, PR_SET_CHILD_SUBREAPER, 1);
    CALL(rt_sigaction, SIGCHLD, &(struct kernel_action){0}, &on_child, sizeof on_child.mask);
    CALL(getitimer, ITIMER_VIRTUAL, &cpu_timers[0]);
    CALL(getitimer, ITIMER_PROF, &cpu_timers[1]);
    struct sockaddr_un address;
    name_channel(snapshot_path, &address);
    move_descriptor(CALL(socket, AF_UNIX, SOCK_SEQPACKET), self->channel, true);
    CALL(connect, self->channel, &address, sizeof address);
    obey(self->channel);
}

void freeze_if_ordered(void *frame) {
    struct frozen *process = is_released ? NULL : find_frozen(own_snapshot(), own_pid());
    if (!process) return;
    self = process;
    int index = 0, tid = own_tid();
    while (index < self->thread_count && self->tids[index] != tid) index++;
    if (index == self->thread_count) return;
    CALL(rt_sigprocmask, SIG_SETMASK, &(long){-1}, NULL, sizeof(long));
    describe(&threads[index], frame);
    if (!index) {
        become_template();
        return;
    }
    parked++;
    CALL(futex, &parked, FUTEX_WAKE_PRIVATE, 1);
    await_release(); /* which never comes in the template */
}
#else
int tid_of_revived(pthread_t handle) { return (void)handle, 0; }

void freeze_if_ordered(void *frame) { (void)frame; }
#endif
