/* Tells from a program's file how it can be put under the clock. All but the last function is safe after
 * vfork. */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common.h"

#define GLIBC_LIBRARY "libsteppedclock.so"
#define MUSL_LIBRARY "libsteppedclock-musl.so"
enum { MAX_INTERPRETERS = 4 };

static long read_at(int fd, void *buffer, size_t size, uint64_t offset) {
    return kernel_call(SYS_pread64, fd, (long)buffer, (long)size, (long)offset, 0, 0);
}

static bool is_go(int fd, const Elf64_Ehdr *header) {
    static const char section[] = ".go.buildinfo";
    Elf64_Shdr table = {0};
    char names[2048];
    if (!header->e_shoff) return false;
    read_at(fd, &table, sizeof table, header->e_shoff + header->e_shstrndx * sizeof table);
    long size =
        read_at(fd, names, table.sh_size < sizeof names ? table.sh_size : sizeof names, table.sh_offset);
    return size > 0 && memmem(names, (size_t)size, section, sizeof section);
}

/* A loader that is run by name has no interpreter either, but does load libraries. */
static bool is_static_pie(int fd, const Elf64_Phdr *dynamic) {
    Elf64_Dyn entry;
    for (uint64_t at = 0;
         at < dynamic->p_filesz && read_at(fd, &entry, sizeof entry, dynamic->p_offset + at) > 0;
         at += sizeof entry)
        if (entry.d_tag == DT_FLAGS_1) return entry.d_un.d_val & DF_1_PIE;
    return false;
}

static enum program_kind kind_of_elf(int fd, const Elf64_Ehdr *header) {
    struct stat status = {0};
    kernel_call(SYS_fstat, fd, (long)&status, 0, 0, 0, 0);
    if (header->e_ident[EI_CLASS] != ELFCLASS64) return PROGRAM_32_BIT;
    if (status.st_mode & (S_ISUID | S_ISGID)) return PROGRAM_SETUID;
    if (is_go(fd, header)) return PROGRAM_GO;
    Elf64_Phdr segment, dynamic = {0};
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (read_at(fd, &segment, sizeof segment, header->e_phoff + i * sizeof segment) <= 0)
            return PROGRAM_OTHER;
        if (segment.p_type == PT_DYNAMIC) dynamic = segment;
        if (segment.p_type != PT_INTERP) continue;
        char loader[256] = {0};
        read_at(fd, loader, sizeof loader - 1, segment.p_offset);
        return strstr(loader, "ld-musl") ? PROGRAM_MUSL : PROGRAM_GLIBC;
    }
    return header->e_type == ET_EXEC || is_static_pie(fd, &dynamic) ? PROGRAM_STATIC : PROGRAM_OTHER;
}

enum program_kind kind_of_program(const char *path) {
    union {
        Elf64_Ehdr header;
        char text[256];
    } start;
    for (int i = 0; i <= MAX_INTERPRETERS; i++) {
        int fd =
            (int)kernel_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0, 0, 0);
        if (fd < 0) break;
        memset(&start, 0, sizeof start);
        read_at(fd, &start, sizeof start - 1, 0);
        enum program_kind kind =
            memcmp(start.text, ELFMAG, SELFMAG) ? PROGRAM_OTHER : kind_of_elf(fd, &start.header);
        kernel_call(SYS_close, fd, 0, 0, 0, 0, 0);
        if (memcmp(start.text, "#!", 2) != 0) return kind;
        char *interpreter = start.text + 2 + strspn(start.text + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = 0;
        path = interpreter;
    }
    return PROGRAM_OTHER;
}

/* As execvp would, or without `searches` as execv would. */
bool find_program(const char *name, bool searches, char path[PATH_MAX]) {
    const char *folders = !searches || strchr(name, '/') ? "" : getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        struct stat status;
        snprintf(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", name);
        if (kernel_call(SYS_faccessat, AT_FDCWD, (long)path, X_OK, 0, 0, 0) == 0 &&
            kernel_call(SYS_newfstatat, AT_FDCWD, (long)path, (long)&status, 0, 0, 0) == 0 &&
            S_ISREG(status.st_mode))
            return true;
        folder += length;
        if (!*folder) return false;
    }
}

enum program_kind kind_preloaded(const char *preload) {
    if (preload && strstr(preload, GLIBC_LIBRARY)) return PROGRAM_GLIBC;
    return preload && strstr(preload, MUSL_LIBRARY) ? PROGRAM_MUSL : PROGRAM_OTHER;
}

/* Any kind but glibc's and musl's gets the library of the system's shell, for the programs that it may run.
 */
void preload_for(enum program_kind kind) {
    const char *preload = getenv("LD_PRELOAD");
    if (kind != PROGRAM_GLIBC && kind != PROGRAM_MUSL) kind = kind_of_program("/bin/sh");
    const char *wanted = kind == PROGRAM_MUSL ? MUSL_LIBRARY : GLIBC_LIBRARY;
    const char *other = kind == PROGRAM_MUSL ? GLIBC_LIBRARY : MUSL_LIBRARY;
    const char *found = preload ? strstr(preload, other) : NULL;
    char *changed;
    if (!found ||
        asprintf(&changed, "%.*s%s%s", (int)(found - preload), preload, wanted, found + strlen(other)) < 0)
        return;
    setenv("LD_PRELOAD", changed, true);
    free(changed);
}
