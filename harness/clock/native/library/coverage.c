/* Has a program that GCC built with --coverage write its counters, which it would only do in exit().
 *
 * A child does the writing, so the game's heap and counters stay as they are, and it can be asked again. */
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "coverage.h"
#include "library.h"

#define CALL(name, a, b, c, d) kernel_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)
/* These follow harness/coverage/meter.py. */
#define COVERAGE_VARIABLE "MUD_HARNESS_COVERAGE"
#define MARK "/native.mark"
#define PREFIX "GCOV_PREFIX="
enum { PYTHON_SIGNAL = 58 }; /* startup/sitecustomize.py handles the next */
enum { WRITING_SECONDS = 3, NAME_ROOM = 64 };

typedef void writer(void);
static char folder[PATH_MAX - NAME_ROOM]; /* empty unless this process is measured */

static void *map_file(const char *path, size_t *size) {
    struct stat status = {0};
    long fd = CALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC, 0);
    if (fd < 0) return NULL;
    CALL(fstat, fd, &status, 0, 0);
    long start = kernel_call(SYS_mmap, 0, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    CALL(close, fd, 0, 0, 0);
    *size = (size_t)status.st_size;
    return start < 0 ? NULL : (void *)start;
}

/* The program and each library has its own, and hides it from dlsym. */
static writer *writer_of(const struct dl_phdr_info *module) {
    size_t size;
    char *file = map_file(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", &size);
    if (!file) return NULL;
    const ElfW(Ehdr) *head = (void *)file;
    const ElfW(Shdr) *sections = (void *)(file + head->e_shoff);
    size_t count = head->e_shoff + head->e_shnum * sizeof *sections <= size ? head->e_shnum : 0;
    writer *found = NULL;
    for (const ElfW(Shdr) *table = sections; table < sections + count; table++) {
        if (table->sh_type != SHT_SYMTAB) continue;
        const ElfW(Sym) *symbols = (void *)(file + table->sh_offset);
        const char *names = file + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx && !strcmp(names + symbols[i].st_name, "__gcov_exit"))
                found = (writer *)(module->dlpi_addr + symbols[i].st_value);
    }
    CALL(munmap, file, size, 0, 0);
    return found;
}

static int has_counters(struct dl_phdr_info *module, size_t size, void *unused) {
    return (void)size, (void)unused, writer_of(module) != NULL;
}

static int write_counters(struct dl_phdr_info *module, size_t size, void *unused) {
    writer *write_them = writer_of(module);
    if (write_them) write_them();
    return (void)size, (void)unused, 0;
}

static void write_and_exit(int pid) {
    static char variable[sizeof PREFIX + PATH_MAX] = PREFIX, whole[PATH_MAX];
    /* The game may have been stopped while it held a lock that the writing needs. */
    CALL(rt_sigprocmask, SIG_SETMASK, &(long){~(1L << (SIGALRM - 1))}, NULL, sizeof(long));
    CALL(rt_sigaction, SIGALRM, (long[4]){0}, NULL, sizeof(long));
    CALL(setitimer, ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = WRITING_SECONDS}, NULL, 0);
    CALL(prctl, PR_SET_DUMPABLE, 0, 0, 0);
    strcat(strcat(strcpy(whole, folder), "/"), with_number((char[32]){""}, (unsigned)pid));
    strcat(strcat(whole, with_number((char[32]){"-"}, (unsigned)own_pid())), ".gcov");
    strcat(strcat(variable, whole), ".part");
    environ = (char *[]){variable, NULL};
    CALL(mkdirat, AT_FDCWD, variable + strlen(PREFIX), 0777, 0);
    dl_iterate_phdr(write_counters, NULL);
    kernel_call(SYS_renameat2, AT_FDCWD, (long)(variable + strlen(PREFIX)), AT_FDCWD, (long)whole, 0, 0);
    CALL(exit_group, 0, 0, 0, 0);
}

void save_coverage(void) {
    if (!*folder) return;
    int pid = own_pid();
    /* With no signal at its end, the child is hidden from the game's own waits. */
    long child = CALL(clone, 0, 0, 0, 0);
    if (!child) write_and_exit(pid);
    /* Asleep, this process would pass for idle, and game time would move on. */
    while (child > 0 && !CALL(wait4, child, NULL, __WALL | WNOHANG, NULL)) CALL(sched_yield, 0, 0, 0, 0);
}

PER_THREAD volatile bool is_asking_python;

/* Python writes each signal to the game's wake-up descriptor, and a game may take any byte there for SIGTERM.
 * So write() drops that byte. */
static void ask_python(int signal) {
    is_asking_python = true;
    CALL(tgkill, own_pid(), own_tid(), signal + 1, 0);
    is_asking_python = false;
}

__attribute__((constructor)) static void find_python(void) {
    if (!getenv(COVERAGE_VARIABLE)) return;
    if (dlsym(RTLD_DEFAULT, "PyErr_SetInterrupt")) sigaction(PYTHON_SIGNAL, &(struct sigaction){.sa_handler = ask_python}, NULL);
    dlerror();
}

static void save_and_crash(int signal) {
    save_coverage();
    CALL(tgkill, own_pid(), own_tid(), signal, 0);
}

/* On the stepped clock, faults.c does this. */
static void save_at_crashes(void) {
    struct sigaction present, ours = {.sa_handler = save_and_crash, .sa_flags = (int)SA_RESETHAND};
    for (int signal = 1; signal < 32; signal++)
        if (is_crash(signal) && !sigaction(signal, NULL, &present) && present.sa_handler == SIG_DFL)
            sigaction(signal, &ours, NULL);
}

__attribute__((constructor)) static void find_counters(void) {
    const char *given = getenv(COVERAGE_VARIABLE);
    if (!given || strlen(given) >= sizeof folder || !dl_iterate_phdr(has_counters, NULL)) return;
    /* A mapping shows the harness whom to ask: a fork keeps it, and an exec does not. */
    char mark[PATH_MAX];
    if (!map_file(strcat(strcpy(mark, strcpy(folder, given)), MARK), &(size_t){0})) *folder = 0;
    install_wake_handler();
    if (!stepping()) save_at_crashes();
    void (*on_sanitizer_death)(writer *) = dlsym(RTLD_DEFAULT, "__sanitizer_set_death_callback");
    on_sanitizer_death ? on_sanitizer_death(save_coverage) : (void)dlerror();
}
