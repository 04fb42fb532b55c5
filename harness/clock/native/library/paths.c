/* The functions that take a path, besides those that open one. Each tells template.c, and goes on as usual. */
#include <fcntl.h>
#include <unistd.h>

#include "library.h"

#ifdef __x86_64__
/* All their arguments are numbers or pointers, so one type serves. */
typedef long function(long, long, long, long, long);

/* Found in advance, because some are called in signal handlers. `otherwise` serves until then, and where this
 * version of the C library hides the function. */
#define REPLACE(name, before, otherwise)                                           \
    static function *real_##name;                                                  \
    __attribute__((constructor)) static void find_##name(void) {                   \
        if (!(real_##name = find_real(#name))) dlerror();                          \
    }                                                                              \
    EXPORT long our_##name(long a, long b, long c, long d, long e) __asm__(#name); \
    long our_##name(long a, long b, long c, long d, long e) {                      \
        before;                                                                    \
        return real_##name ? real_##name(a, b, c, d, e) : (otherwise);             \
    }
#define LOOK(folder, path) before_use((int)(folder), (const char *)(path), USE_LOOKED_AT)
#define LIST(folder, path) before_use((int)(folder), (const char *)(path), USE_LISTED)
#define WRITE(folder, path) before_change((int)(folder), (const char *)(path), CHANGE_WRITING)
#define REMOVE(folder, path) before_change((int)(folder), (const char *)(path), CHANGE_REMOVING)
#define SYSTEM_CALL(name, number, before) REPLACE(name, before, syscall(number, a, b, c, d, e))
#define FUNCTION(name, before) REPLACE(name, before, ((function *)find_real(#name))(a, b, c, d, e))
/* Before 2.33, glibc's functions had a version as their first argument. */
#define OLD_STAT(name, number, before) REPLACE(name, before, syscall(number, b, c, d, e))

SYSTEM_CALL(stat, SYS_stat, LOOK(AT_FDCWD, a))
SYSTEM_CALL(lstat, SYS_lstat, LOOK(AT_FDCWD, a))
SYSTEM_CALL(fstatat, SYS_newfstatat, LOOK(a, b))
SYSTEM_CALL(statx, SYS_statx, LOOK(a, b))
SYSTEM_CALL(access, SYS_access, LOOK(AT_FDCWD, a))
SYSTEM_CALL(creat, SYS_creat, WRITE(AT_FDCWD, a))
SYSTEM_CALL(truncate, SYS_truncate, WRITE(AT_FDCWD, a))
SYSTEM_CALL(unlink, SYS_unlink, REMOVE(AT_FDCWD, a))
SYSTEM_CALL(unlinkat, SYS_unlinkat, REMOVE(a, b))
SYSTEM_CALL(rename, SYS_rename, (REMOVE(AT_FDCWD, a), WRITE(AT_FDCWD, b)))
SYSTEM_CALL(renameat, SYS_renameat, (REMOVE(a, b), WRITE(c, d)))
SYSTEM_CALL(rmdir, SYS_rmdir, REMOVE(AT_FDCWD, a))
SYSTEM_CALL(mkdir, SYS_mkdir, before_change(AT_FDCWD, (const char *)a, CHANGE_IF_MISSING))
SYSTEM_CALL(chdir, SYS_chdir, LOOK(AT_FDCWD, a))
SYSTEM_CALL(readlink, SYS_readlink, LOOK(AT_FDCWD, a))
FUNCTION(realpath, LOOK(AT_FDCWD, a))
FUNCTION(faccessat, LOOK(a, b))
FUNCTION(eaccess, LOOK(AT_FDCWD, a))
FUNCTION(euidaccess, LOOK(AT_FDCWD, a))
FUNCTION(freopen, before_stream((const char *)a, (const char *)b))
FUNCTION(remove, REMOVE(AT_FDCWD, a))
FUNCTION(opendir, LIST(AT_FDCWD, a))
FUNCTION(fdopendir, LIST(a, ""))
FUNCTION(scandir, LIST(AT_FDCWD, a))
/* These list folders by means that we cannot see, so any might be seeded. */
FUNCTION(glob, stop_until_copied())
FUNCTION(ftw, stop_until_copied())
FUNCTION(nftw, stop_until_copied())

#ifdef __GLIBC__
FUNCTION(glob64, stop_until_copied())
FUNCTION(ftw64, stop_until_copied())
FUNCTION(nftw64, stop_until_copied())
FUNCTION(fts_open, stop_until_copied())
FUNCTION(fts64_open, stop_until_copied())
FUNCTION(__realpath_chk, LOOK(AT_FDCWD, a))
SYSTEM_CALL(stat64, SYS_stat, LOOK(AT_FDCWD, a))
SYSTEM_CALL(lstat64, SYS_lstat, LOOK(AT_FDCWD, a))
SYSTEM_CALL(fstatat64, SYS_newfstatat, LOOK(a, b))
SYSTEM_CALL(creat64, SYS_creat, WRITE(AT_FDCWD, a))
SYSTEM_CALL(truncate64, SYS_truncate, WRITE(AT_FDCWD, a))
OLD_STAT(__xstat, SYS_stat, LOOK(AT_FDCWD, b))
OLD_STAT(__xstat64, SYS_stat, LOOK(AT_FDCWD, b))
OLD_STAT(__lxstat, SYS_lstat, LOOK(AT_FDCWD, b))
OLD_STAT(__lxstat64, SYS_lstat, LOOK(AT_FDCWD, b))
OLD_STAT(__fxstatat, SYS_newfstatat, LOOK(b, c))
OLD_STAT(__fxstatat64, SYS_newfstatat, LOOK(b, c))
FUNCTION(__openat_2, before_opening((int)a, (const char *)b, (int)c))
FUNCTION(__openat64_2, before_opening((int)a, (const char *)b, (int)c))
FUNCTION(freopen64, before_stream((const char *)a, (const char *)b))
FUNCTION(scandir64, LIST(AT_FDCWD, a))
#endif
#endif
