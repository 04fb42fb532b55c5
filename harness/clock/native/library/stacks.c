/* Appends the calling thread's stack to a file beside the state, for harness/engine/crashes/native.py.
 *
 *   stack KIND NUMBER PID TID NOW FOLDER      NUMBER is a signal or an exit status
 *   frame ADDRESS FILE                        innermost first. The address is the file's own, in hex
 *   gap                                       where frames are left out
 *
 * Python's own lines may follow. The heap may be corrupt and any lock held, so nothing here allocates. */
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unwind.h>

#include "library.h"

#ifdef __x86_64__
#define PC(context) (context)->uc_mcontext.gregs[REG_RIP]
#define SP(context) (context)->uc_mcontext.gregs[REG_RSP]
#else
#define PC(context) (context)->uc_mcontext.pc
#define SP(context) (context)->uc_mcontext.sp
#endif

enum { KEPT_AT_EACH_END = 96, MOST_FRAMES = 1 << 22, ROOM_TO_UNWIND = 8192, LARGEST_FRAME = 1 << 20 };

static __typeof__(_Unwind_Backtrace) *unwind;
static __typeof__(_Unwind_GetIPInfo) *address_of;

/* All that follows belongs to the thread that is writing. */
static _Atomic int writer;
static sigjmp_buf escape;
static uintptr_t frames[2 * KEPT_AT_EACH_END];
static volatile size_t depth;
static volatile bool passed_signal;
static char text[128 * 1024], path[PATH_MAX + sizeof STACKS_SUFFIX];
static size_t length;

/* In advance, because loading allocates. backtrace() would do, but it is glibc's alone and keeps one end. */
void load_unwinder(void) {
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW);
    if (!library) {
        dlerror();
        return;
    }
    address_of = (__typeof__(address_of))dlsym(library, "_Unwind_GetIPInfo");
    unwind = (__typeof__(unwind))dlsym(library, "_Unwind_Backtrace");
}

static uintptr_t *frame_at(size_t index) {
    return &frames[index < KEPT_AT_EACH_END ? index : KEPT_AT_EACH_END + index % KEPT_AT_EACH_END];
}

static _Unwind_Reason_Code keep_frame(struct _Unwind_Context *frame, void *unused) {
    (void)unused;
    int was_interrupted = 0;
    uintptr_t address = address_of(frame, &was_interrupted);
    passed_signal |= was_interrupted;
    /* A return address may belong to the next line. */
    if (address) *frame_at(depth++) = address - !was_interrupted;
    return depth < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Another thread's fault comes again when this returns. */
static void give_up(int signal) {
    (void)signal;
    if (writer == own_tid()) siglongjmp(escape, 1);
}

/* An overwritten stack can lead the unwinder to a bad address, which must not be what the server dies of. */
static void unwind_guarded(void) {
    static struct sigaction guard = {.sa_handler = give_up, .sa_flags = SA_ONSTACK}, on_segv, on_bus;
    long faults = 1L << (SIGSEGV - 1) | 1L << (SIGBUS - 1);
    real_sigaction(SIGSEGV, &guard, &on_segv);
    real_sigaction(SIGBUS, &guard, &on_bus);
    if (!sigsetjmp(escape, true)) {
        kernel_call(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&faults, 0, sizeof faults, 0, 0);
        unwind(keep_frame, NULL);
    }
    real_sigaction(SIGSEGV, &on_segv, NULL);
    real_sigaction(SIGBUS, &on_bus, NULL);
}

static bool read_word(uintptr_t address, uintptr_t *word) {
    struct iovec to = {word, sizeof *word}, from = {(void *)address, sizeof *word};
    return kernel_call(SYS_process_vm_readv, own_pid(), (long)&to, 1, (long)&from, 1, 0) > 0;
}

/* A call through a bad pointer leaves no frame of its own, so the unwinder is shown the caller's. */
static void step_back_to_caller(ucontext_t *context) {
#ifdef __x86_64__
    uintptr_t caller = 0;
    read_word((uintptr_t)SP(context), &caller);
    PC(context) = (greg_t)caller - 1;
    SP(context) += (greg_t)sizeof caller;
#else
    PC(context) = context->uc_mcontext.regs[30] - 1;
#endif
}

static void find_frames(const siginfo_t *info, ucontext_t *context) {
    depth = passed_signal = 0;
    if (!context) {
        if (unwind) unwind_guarded();
        return;
    }
    uintptr_t pc = (uintptr_t)PC(context), sp = (uintptr_t)SP(context);
    if (info->si_signo == SIGSEGV && info->si_code > 0 && (uintptr_t)info->si_addr == pc)
        step_back_to_caller(context);
    /* The server may have given its handlers a small stack of their own. */
    bool has_room = (uintptr_t)&pc - (uintptr_t)context->uc_stack.ss_sp > ROOM_TO_UNWIND;
    if (unwind && has_room) unwind_guarded();
    if (!passed_signal) frames[0] = (uintptr_t)PC(context), depth = 1;
    PC(context) = pc;
    SP(context) = sp;
}

static void add(const char *words) {
    while (*words && length < sizeof text) text[length++] = *words++;
}

static void add_number(uint64_t number, unsigned base) {
    char digits[24] = "", *start = digits + sizeof digits - 1;
    *--start = ' ';
    do *--start = "0123456789abcdef"[number % base];
    while (number /= base);
    add(start);
}

static void end_with_target_of(const char *link) {
    long size = kernel_call(SYS_readlinkat, AT_FDCWD, (long)link, (long)(text + length), sizeof text - length, 0, 0);
    if (size > 0) length += (size_t)size;
    add("\n");
}

static int add_frame_if_inside(struct dl_phdr_info *file, size_t size, void *frame) {
    (void)size;
    uintptr_t address = *(uintptr_t *)frame - file->dlpi_addr;
    for (int i = 0; i < file->dlpi_phnum; i++) {
        if (file->dlpi_phdr[i].p_type != PT_LOAD) continue;
        if (address - file->dlpi_phdr[i].p_vaddr >= file->dlpi_phdr[i].p_memsz) continue;
        add("frame ");
        add_number(address, 16);
        add(file->dlpi_name);
        end_with_target_of(*file->dlpi_name ? "" : "/proc/self/exe");
        return 1;
    }
    return 0;
}

static void add_frames(void) {
    for (size_t i = 0; i < depth; i++) {
        if (i == KEPT_AT_EACH_END && depth > 2 * KEPT_AT_EACH_END) {
            add("gap\n");
            i = depth - KEPT_AT_EACH_END;
        }
        dl_iterate_phdr(add_frame_if_inside, frame_at(i));
    }
}

/* faulthandler writes Python's stack in every version, but only on its way to death. So a child does the dying. */
static void add_python_stack(long fd) {
    extern int Py_IsInitialized(void) __attribute__((weak, visibility("default")));
    void (*handler)(int) = servers_handler(SIGBUS);
    if (!Py_IsInitialized || handler == SIG_DFL || handler == SIG_IGN) return;
    long child = kernel_call(SYS_clone, 0, 0, 0, 0, 0, 0); /* with no SIGCHLD at its end */
    if (child > 0) kernel_call(SYS_wait4, child, 0, __WALL, 0, 0, 0);
    if (child) return;
    kernel_call(SYS_dup3, fd, 2, 0, 0, 0, 0);
    handler(SIGBUS);
    kernel_call(SYS_exit_group, 0, 0, 0, 0, 0, 0);
}

static void write_stack(const char *kind, int number, const siginfo_t *info, ucontext_t *context) {
    int saved_errno = errno, tid = own_tid();
    long mask;
    if (writer == tid) return;
    kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&(long){-1}, (long)&mask, sizeof mask, 0, 0);
    for (int other; !claim(&writer, tid);) /* After a fork, the other may not exist. */
        if ((other = writer) && kernel_call(SYS_tgkill, own_pid(), other, 0, 0, 0, 0) < 0) writer = 0;
    find_frames(info, context);
    kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&(long){-1}, 0, sizeof mask, 0, 0);
    length = 0;
    add("\nstack ");
    add(kind);
    add(" ");
    uint64_t numbers[] = {(uint64_t)number, (uint64_t)own_pid(), (uint64_t)tid, (uint64_t)time_of_stack()};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) add_number(numbers[i], 10);
    end_with_target_of("/proc/self/cwd");
    add_frames();
    strcat(strcpy(path, state_path), STACKS_SUFFIX);
    long fd = kernel_call(SYS_openat, AT_FDCWD, (long)path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666, 0, 0);
    kernel_call(SYS_fchmod, fd, 0666, 0, 0, 0, 0); /* In a container the server may be another user. */
    kernel_call(SYS_write, fd, (long)text, (long)length, 0, 0, 0);
    if (info && info->si_signo == WAKE_SIGNAL) {
        add_python_stack(fd);
        kernel_call(SYS_write, fd, (long)STACK_END, sizeof STACK_END - 1, 0, 0, 0);
    }
    kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
    writer = 0;
    kernel_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask, 0, 0);
    errno = saved_errno;
}

static bool has_overflowed(const siginfo_t *info, ucontext_t *context) {
    uintptr_t sp = (uintptr_t)SP(context), address = (uintptr_t)info->si_addr, word;
    if (info->si_signo != SIGSEGV || info->si_code <= 0 || address - sp + 4096 >= LARGEST_FRAME) return false;
    return address < sp || !read_word(sp, &word); /* Otherwise a buffer was overrun, up to the stack's top. */
}

void write_stack_at_fault(const siginfo_t *info, void *frame, bool is_caught) {
    const char *kind = has_overflowed(info, frame) ? "overflow" : is_caught ? "caught" : "fatal";
    write_stack(kind, info->si_signo, info, frame);
}

void write_stack_at_exit(int status) { write_stack("exit", status, NULL, NULL); }

void write_stack_if_asked(const siginfo_t *info, void *frame) {
    if (!state || info->si_code != SI_QUEUE) return;
    int request = info->si_value.sival_int;
    if (request != STACK_OF_RUNNING && request != STACK_OF_WAITING && request != STACK_OF_STOPPED) return;
    write_stack(request == STACK_OF_RUNNING ? "running" : "waiting", 0, info, frame);
    if (request == STACK_OF_STOPPED) kernel_call(SYS_kill, own_pid(), SIGSTOP, 0, 0, 0, 0);
}
