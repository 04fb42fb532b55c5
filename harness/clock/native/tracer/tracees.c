/* The threads and processes under the tracer, each process with a random stream that follows from its
 * descent. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#include "tracer.h"

enum { AUXILIARY_RANDOM_SIZE = 16 };

static struct tracee *tracees;

struct tracee *find_tracee(int tid) {
    struct tracee *tracee = tracees;
    while (tracee && tracee->tid != tid) tracee = tracee->next;
    return tracee;
}

static struct traced_process *find_traced_process(int pid) {
    for (struct tracee *tracee = tracees; tracee; tracee = tracee->next)
        if (tracee->process->pid == pid) return tracee->process;
    return NULL;
}

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

static struct traced_process *new_process(int pid, struct traced_process *parent) {
    struct traced_process *process = allocate(sizeof *process);
    process->pid = pid;
    if (parent) {
        process->is_go = parent->is_go;
        process->has_library = parent->has_library;
        process->random_key = derive_key(parent->random_key, ++parent->children);
    }
    announce_process(pid);
    return process;
}

/* False if the thread has ended. */
static bool read_descent(int tid, int *pid, int *parent) {
    char line[256], letter = 'Z';
    snprintf(line, sizeof line, "/proc/%d/status", tid);
    FILE *status = fopen(line, "r");
    if (!status) return false;
    while (fgets(line, sizeof line, status) && sscanf(line, "PPid: %d", parent) != 1) {
        sscanf(line, "State: %c", &letter);
        sscanf(line, "Tgid: %d", pid);
    }
    fclose(status);
    return letter != 'Z' && letter != 'X';
}

struct tracee *tracee_of(int tid) {
    struct tracee *tracee = find_tracee(tid);
    int pid = tid, parent = 0;
    if (tracee || !read_descent(tid, &pid, &parent)) return tracee;
    struct traced_process *process = find_traced_process(pid);
    if (!process) process = new_process(pid, find_traced_process(parent));
    process->threads++;
    tracee = allocate(sizeof *tracee);
    *tracee = (struct tracee){.next = tracees, .process = process, .tid = tid};
    return tracees = tracee;
}

static void abandon_call(struct tracee *tracee) {
    drop_timer(tracee);
    if (tracee->reading) tracee->reading->blocked_readers--;
    tracee->reading = NULL;
    tracee->ending = NULL;
}

void forget_tracee(struct tracee *tracee) {
    struct tracee **place = &tracees;
    while (*place != tracee) place = &(*place)->next;
    *place = tracee->next;
    abandon_call(tracee);
    if (--tracee->process->threads == 0) free(tracee->process);
    free(tracee);
}

bool put_random(struct tracee *tracee, long address, size_t size) {
    struct traced_process *process = tracee->process;
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = derive_key(~process->random_key, ++process->words_drawn);
        if (!poke(tracee, address + (long)done, &word, size - done < sizeof word ? size - done : sizeof word))
            return false;
    }
    return true;
}

/* A new stack holds the count of arguments, two lists that end in null, and then the auxiliary vector. */
static long find_auxiliary_vector(const struct tracee *tracee) {
    long at = (long)tracee->registers.rsp + 8, word;
    for (int ends = 0; ends < 2 && peek(tracee, at, &word, sizeof word); at += 8) ends += !word;
    return at;
}

void begin_program(struct tracee *tracee) {
    struct traced_process *process = tracee->process;
    char program[64];
    snprintf(program, sizeof program, "/proc/%d/exe", process->pid);
    process->is_go = kind_of_program(program) == PROGRAM_GO;
    process->has_library = false;
    process->scratch_page = 0;
    abandon_call(tracee);
    drop_timers_at_exec(process->pid);
    read_call(tracee);
    Elf64_auxv_t entry;
    for (long at = find_auxiliary_vector(tracee);
         peek(tracee, at, &entry, sizeof entry) && entry.a_type != AT_NULL; at += sizeof entry) {
        /* Without the vDSO, the program reads the clock by system calls. */
        if (entry.a_type == AT_SYSINFO_EHDR) poke(tracee, at, &(uint64_t){AT_IGNORE}, sizeof entry.a_type);
        if (entry.a_type == AT_RANDOM) put_random(tracee, (long)entry.a_un.a_val, AUXILIARY_RANDOM_SIZE);
    }
}
