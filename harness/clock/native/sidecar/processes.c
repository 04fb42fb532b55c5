/* The processes of the server: those that loaded the library, and all their descendants. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "sidecar.h"

enum { FEW_PROCESSES = 32 };

struct watched {
    int pid, thread_count;
    int listed; /* how many threads the kernel last said that it has */
    struct thread *threads;
};

static struct watched **processes;
static int process_count;
static bool seen_any;

int watched_pid(int index) { return index < process_count ? processes[index]->pid : 0; }

bool server_was_seen(void) { return seen_any; }

bool is_single_thread(void) { return process_count == 1 && processes[0]->thread_count == 1; }

bool is_watched(int pid) {
    for (int i = 0; i < process_count; i++)
        if (processes[i]->pid == pid) return true;
    return false;
}

void watch_process(int pid) {
    if (is_watched(pid) || is_resting_template(pid)) return;
    processes = grow(processes, process_count, sizeof *processes);
    struct watched *process = grow(NULL, 0, sizeof *process);
    *process = (struct watched){.pid = pid};
    processes[process_count++] = process;
    seen_any = true;
}

void stop_watching(int index) {
    struct watched *process = processes[index];
    for (int i = 0; i < process->thread_count; i++) close_thread(&process->threads[i]);
    processes[index] = processes[--process_count];
    free(process->threads);
    free(process);
}

static void forget_process(int index) {
    int pid = processes[index]->pid;
    for (int i = 0; i < USED(processes); i++)
        if (state->processes[i].pid == pid) state->processes[i].pid = 0;
    release_timers_of(pid);
    note_uncollected(pid);
    stop_watching(index);
    watch_template_of(pid);
}

static struct thread *find_thread(const struct watched *process, int tid) {
    for (int i = 0; i < process->thread_count; i++)
        if (process->threads[i].tid == tid) return &process->threads[i];
    return NULL;
}

/* The first look passes over quiet threads, and a last look that finds one has run must be repeated. */
void expect_thread_to_run(int pid, int tid) {
    for (int i = 0; i < process_count; i++) {
        struct thread *thread = processes[i]->pid == pid ? find_thread(processes[i], tid) : NULL;
        if (thread) thread->still_looks = 0;
    }
}

static void add_new_threads(struct watched *process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", process->pid);
    DIR *folder = opendir(path);
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));) {
        int tid = atoi(entry->d_name);
        if (!tid || find_thread(process, tid)) continue;
        process->threads = grow(process->threads, process->thread_count, sizeof *process->threads);
        if (open_thread(&process->threads[process->thread_count], process->pid, tid)) process->thread_count++;
    }
    closedir(folder);
}

/* Its children pass to another thread, which must be asked for them although it has not run. */
static void remove_thread(struct watched *process, int index) {
    close_thread(&process->threads[index]);
    process->threads[index] = process->threads[--process->thread_count];
    for (int i = 0; i < process->thread_count; i++) process->threads[i].is_proven = false;
}

static enum activity look_at_process(struct watched *process, enum look look, struct obstacle *obstacle) {
    enum activity activity = ALL_STILL;
    if (!process->thread_count) add_new_threads(process);
    for (int i = 0; i < process->thread_count; i++) {
        struct thread *thread = &process->threads[i];
        enum thread_state found = look_at_thread(thread, look, &process->listed);
        if (found == THREAD_RUNNING || found == THREAD_STUCK) {
            *obstacle =
                (struct obstacle){found == THREAD_RUNNING ? "running" : "stuck", process->pid, 0, NULL};
            return SOME_AWAKE;
        }
        if (found != THREAD_ASLEEP) activity = SOME_HAVE_RUN;
        if (found == THREAD_ENDED) {
            remove_thread(process, i--);
        } else if (thread->real_wait) {
            *obstacle = real_wait_obstacle(thread);
            return SOME_AWAKE;
        }
    }
    if (process->thread_count && process->listed != process->thread_count) {
        add_new_threads(process);
        process->threads[0].is_proven = false; /* for a fresh count */
        activity = SOME_HAVE_RUN;
    }
    return activity;
}

enum activity look_at_processes(enum look look, struct obstacle *obstacle) {
    enum activity activity = ALL_STILL;
    for (int i = 0; i < USED(processes); i++) {
        int pid = state->processes[i].pid;
        if (pid > 0) watch_process(pid);
    }
    for (int i = 0; i < USED(newcomers); i++) {
        int pid = state->newcomers[i] ? atomic_exchange(&state->newcomers[i], 0) : 0;
        if (pid > 0) watch_process(pid);
    }
    for (int i = 0; i < process_count; i++) {
        enum activity found = look_at_process(processes[i], look, obstacle);
        if (found == SOME_HAVE_RUN && activity == ALL_STILL)
            *obstacle = (struct obstacle){"running", processes[i]->pid, 0, NULL};
        if (!processes[i]->thread_count) {
            forget_process(i--);
            found = SOME_HAVE_RUN;
        }
        if (found > activity) activity = found;
        /* One that is awake settles it, but a busy script's ended children must not fill the table. */
        if (activity == SOME_AWAKE && process_count <= FEW_PROCESSES) break;
    }
    return activity;
}
