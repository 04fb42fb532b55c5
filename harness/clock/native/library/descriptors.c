/* Notes on the few descriptors that need them. The file's id tells when a number has been closed and reused.
 */
#include "library.h"

enum { MAX_DESCRIPTORS = 65536 };
static struct descriptor descriptors[MAX_DESCRIPTORS];

static bool in_range(int fd) { return fd >= 0 && fd < MAX_DESCRIPTORS; }

struct descriptor *known_descriptor(int fd) {
    if (!in_range(fd) || !descriptors[fd].file.inode) return NULL;
    if (is_same_file(descriptors[fd].file, file_behind(fd))) return &descriptors[fd];
    descriptors[fd].file.inode = 0;
    return NULL;
}

struct descriptor *note_descriptor(int fd) {
    if (!in_range(fd)) return NULL;
    if (!known_descriptor(fd)) descriptors[fd] = (struct descriptor){.file = file_behind(fd)};
    return &descriptors[fd];
}

void note_replaced(int fd) {
    if (in_range(fd) && descriptors[fd].file.inode) descriptors[fd].file = file_behind(fd);
}
