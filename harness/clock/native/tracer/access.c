/* Reads and changes a stopped thread's memory and registers, and makes system calls in its name. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "tracer.h"

enum { WORD = sizeof(long), SYSCALL_INSTRUCTION_SIZE = 2, SCRATCH_SIZE = 8192 };

/* A word at a time, because some versions of Docker allow ptrace and refuse process_vm_readv.
 * The words are aligned, so that none reaches into the next page. */
static bool copy(const struct tracee *tracee, long address, char *bytes, size_t size, bool writing) {
    for (size_t part; size; size -= part, bytes += part, address += (long)part) {
        size_t skipped = (size_t)address % WORD;
        long word = 0, start = address - (long)skipped;
        part = size < WORD - skipped ? size : WORD - skipped;
        if ((!writing || part < WORD) &&
            kernel_call(SYS_ptrace, PTRACE_PEEKDATA, tracee->tid, start, (long)&word, 0, 0) < 0)
            return false;
        if (!writing) {
            memcpy(bytes, (char *)&word + skipped, part);
            continue;
        }
        memcpy((char *)&word + skipped, bytes, part);
        if (ptrace(PTRACE_POKEDATA, tracee->tid, start, word) < 0) return false;
    }
    return true;
}

bool peek(const struct tracee *tracee, long address, void *to, size_t size) {
    return copy(tracee, address, to, size, false);
}

bool poke(const struct tracee *tracee, long address, const void *from, size_t size) {
    return copy(tracee, address, (char *)from, size, true);
}

bool stat_descriptor(const struct tracee *tracee, long fd, struct stat *status) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", tracee->tid, (int)fd);
    return stat(path, status) == 0;
}

bool descriptor_blocks(const struct tracee *tracee, long fd) {
    char path[64];
    unsigned flags = 0;
    snprintf(path, sizeof path, "/proc/%d/fdinfo/%d", tracee->tid, (int)fd);
    FILE *facts = fopen(path, "r");
    if (!facts) return false;
    bool was_read = fscanf(facts, "pos: %*d flags: %o", &flags) == 1;
    fclose(facts);
    return was_read && !(flags & O_NONBLOCK);
}

static void *argument_in(struct user_regs_struct *registers, int index) {
    return (void *[]){&registers->rdi, &registers->rsi, &registers->rdx,
                      &registers->r10, &registers->r8,  &registers->r9}[index];
}

void read_call(struct tracee *tracee) {
    ptrace(PTRACE_GETREGS, tracee->tid, 0L, &tracee->registers);
    tracee->number = (long)tracee->registers.orig_rax;
    for (int i = 0; i < 6; i++) memcpy(&tracee->arguments[i], argument_in(&tracee->registers, i), WORD);
}

void change_call(const struct tracee *tracee, long number, int argument, long value) {
    struct user_regs_struct registers = tracee->registers;
    registers.orig_rax = (unsigned long)number;
    memcpy(argument_in(&registers, argument), &value, WORD);
    ptrace(PTRACE_SETREGS, tracee->tid, 0L, &registers);
}

void answer(const struct tracee *tracee, long result) {
    struct user_regs_struct registers = tracee->registers;
    registers.orig_rax = (unsigned long)-1;
    registers.rax = (unsigned long)result;
    ptrace(PTRACE_SETREGS, tracee->tid, 0L, &registers);
}

/* The thread runs its own system call instruction again, with signals blocked so that no handler comes
 * between. */
long call_in(struct tracee *tracee, long number, const long arguments[6]) {
    struct user_regs_struct registers = tracee->registers;
    registers.rip -= SYSCALL_INSTRUCTION_SIZE;
    registers.rax = (unsigned long)number;
    for (int i = 0; i < 6; i++) memcpy(argument_in(&registers, i), &arguments[i], WORD);
    uint64_t mask, all = UINT64_MAX;
    if (ptrace(PTRACE_GETSIGMASK, tracee->tid, sizeof mask, &mask) < 0) return -ESRCH;
    ptrace(PTRACE_SETSIGMASK, tracee->tid, sizeof all, &all);
    ptrace(PTRACE_SETREGS, tracee->tid, 0L, &registers);
    bool was_stopped = false;
    for (int call_stops = 0; call_stops < 2;) {
        ptrace(PTRACE_SYSCALL, tracee->tid, 0L, 0L);
        int status = await_stop(tracee->tid);
        if (status < 0) return -ESRCH;
        call_stops += WSTOPSIG(status) == (SIGTRAP | 0x80);
        was_stopped |= WSTOPSIG(status) == SIGSTOP;
    }
    ptrace(PTRACE_SETSIGMASK, tracee->tid, sizeof mask, &mask);
    if (was_stopped) kill(tracee->process->pid, SIGSTOP);
    return ptrace(PTRACE_PEEKUSER, tracee->tid, offsetof(struct user_regs_struct, rax), 0L);
}

/* The thread's stack will not do: Go's are small, and lie side by side. */
long scratch_page(struct tracee *tracee) {
    long *page = &tracee->process->scratch_page;
    if (*page <= 0)
        *page = call_in(tracee, SYS_mmap,
                        (long[6]){0, SCRATCH_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1});
    return *page;
}
