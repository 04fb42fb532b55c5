/* What a frozen process has mapped. A fork leaves shared memory shared, so it is put back for each copy. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sidecar.h"

enum { MOST_SHARED = 64 << 20 };

static struct region {
    const struct template *template;
    int memory;
    off_t start;
    ssize_t size;
    char *bytes;
} *regions;
static int region_count;

static bool save_region(const struct template *template, int pid, unsigned long start, unsigned long end) {
    if (end - start > MOST_SHARED) return refuse("shared-memory", "-");
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/mem", pid);
    struct region region = {template, open(path, O_RDWR), (off_t)start, 0, grow(NULL, 0, end - start)};
    if ((region.size = pread(region.memory, region.bytes, end - start, region.start)) < 0)
        return refuse("shared-memory", "-");
    regions = grow(regions, region_count, sizeof region);
    regions[region_count++] = region;
    return true;
}

bool note_mappings(const struct template *template, int pid) {
    FILE *maps = fdopen(open_proc("/proc/%d/maps", pid), "r");
    if (!maps) return refuse("hidden", process_label(pid));
    bool is_sound = true;
    for (char line[PATH_MAX + 128], rights[8]; is_sound && fgets(line, sizeof line, maps);) {
        unsigned long start, end;
        line[strcspn(line, "\n")] = 0;
        const char *path = strchr(line, '/') ?: "";
        if (sscanf(line, "%lx-%lx %7s", &start, &end, rights) < 3 || strstr(path, strrchr(state_path, '/'))) continue;
        bool is_written = rights[1] == 'w' && rights[3] == 's';
        /* Java keeps counters in a file of that name, which only its own tools read. */
        bool is_memory = !*path || strstr(path, " (deleted)") || strstr(path, "/hsperfdata_");
        if (!is_memory)
            list_use(template->path, is_written ? USE_OPEN_TO_WRITE : USE_OPEN, path);
        else if (is_written)
            is_sound = strncmp(path, "/SYSV", 5) ? save_region(template, pid, start, end) : refuse("shared-memory", "-");
    }
    fclose(maps);
    return is_sound;
}

void restore_shared_memory(const struct template *template) {
    for (const struct region *region = regions; region < regions + region_count; region++)
        if (region->template == template) pwrite(region->memory, region->bytes, (size_t)region->size, region->start);
}
