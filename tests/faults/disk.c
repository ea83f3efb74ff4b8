#undef _FORTIFY_SOURCE /* Its inline versions would clash with the functions defined here. */
#include "faults/disk.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "faults/deeds.h"
#include "faults/interpose.h"

#define ELSEWHERE SIZE_MAX
#define NEVER SIZE_MAX

static struct {
    char root[PATH_MAX]; /* "" unless it is recording. */
    struct deeds deeds;
    size_t files[MOST_NAMES]; /* What each name stands for now, or 0. */
    size_t write_fails_at;
    size_t sync_fails_at;
} disk;

void disk_record(const char *folder)
{
    for (size_t i = 0; i < disk.deeds.list.count; i++) {
        free(disk.deeds.list.items[i].bytes);
    }
    free(disk.deeds.list.items);
    memset(&disk, 0, sizeof disk);
    disk_mend();
    if (realpath(folder, disk.root) == NULL) {
        abort();
    }
}

void disk_stop(void)
{
    disk.root[0] = '\0';
}

size_t disk_moment(void)
{
    return disk.deeds.list.count;
}

const struct deeds *disk_deeds(void)
{
    return &disk.deeds;
}

void disk_fail_writes(size_t moment)
{
    disk.write_fails_at = moment;
}

void disk_fail_syncs(size_t moment)
{
    disk.sync_fails_at = moment;
}

void disk_mend(void)
{
    disk.write_fails_at = disk.sync_fails_at = NEVER;
}

static bool fails_now(size_t moment, int cause)
{
    errno = disk_moment() >= moment ? cause : errno;
    return disk_moment() >= moment;
}

/* SQLite builds a -shm file anew after a crash, whatever it holds. */
static size_t name_of_path(const char *path)
{
    const size_t size = strlen(disk.root);
    if (size == 0 || strncmp(path, disk.root, size) != 0 || strstr(path, "-shm") != NULL) {
        return ELSEWHERE;
    }
    size_t name = 0;
    while (name < disk.deeds.name_count && strcmp(disk.deeds.names[name], path + size) != 0) {
        name++;
    }
    assert(name < MOST_NAMES);
    disk.deeds.name_count += name == disk.deeds.name_count;
    text_copy(disk.deeds.names[name], DEED_NAME_SIZE, path + size);
    return name;
}

static size_t name_of(int descriptor)
{
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return disk.root[0] && readlink(link, path, sizeof path - 1) > 0 ? name_of_path(path)
                                                                     : ELSEWHERE;
}

static void note(struct deed deed)
{
    deed.synced_at = NEVER;
    if (!ARRAY_PUSH(&disk.deeds.list, deed)) {
        abort();
    }
}

/* A file is taken to be created when it is first used. */
static size_t file_of(size_t name)
{
    if (disk.files[name] == 0) {
        disk.files[name] = disk_moment() + 1;
        note((struct deed){.kind = DEED_CREATE, .file = disk.files[name], .name = name});
    }
    return disk.files[name];
}

static ssize_t write_at(int descriptor, size_t name, const void *bytes, size_t size, off_t offset)
{
    if (name != ELSEWHERE) {
        if (fails_now(disk.write_fails_at, ENOSPC)) {
            return -1;
        }
        uint8_t *copy = malloc(size);
        assert(copy != NULL);
        note((struct deed){.kind = DEED_WRITE,
                           .file = file_of(name),
                           .offset = (size_t)offset,
                           .size = size,
                           .bytes = memcpy(copy, bytes, size)});
    }
    return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

static bool is_in(size_t name, size_t folder)
{
    const char *path = disk.deeds.names[name];
    const size_t size = strlen(disk.deeds.names[folder]);
    return strrchr(path, '/') == path + size && strncmp(path, disk.deeds.names[folder], size) == 0;
}

static int sync_descriptor(int descriptor)
{
    struct stat about;
    const size_t name = name_of(descriptor);
    if (name == ELSEWHERE || fstat(descriptor, &about) != 0) {
        return 0;
    }
    const size_t file = S_ISDIR(about.st_mode) ? 0 : file_of(name);
    const bool fails = file != 0 && fails_now(disk.sync_fails_at, EIO);
    note((struct deed){.kind = DEED_SYNC});
    for (size_t i = 0; i < disk_moment(); i++) {
        struct deed *deed = &disk.deeds.list.items[i];
        const bool is_covered = file != 0 ? deed->kind < DEED_SYNC && deed->file == file
                                          : deed->kind > DEED_SYNC && is_in(deed->name, name);
        if (is_covered && deed->synced_at == NEVER && !deed->is_forsaken) {
            deed->is_forsaken = fails;
            deed->synced_at = fails ? NEVER : disk_moment();
        }
    }
    return fails ? -1 : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

INTERPOSED ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off_t offset)
{
    return write_at(descriptor, name_of(descriptor), bytes, size, offset);
}

INTERPOSED ssize_t write(int descriptor, const void *bytes, size_t size)
{
    const size_t name = name_of(descriptor);
    if (name == ELSEWHERE) {
        return syscall(SYS_write, descriptor, bytes, size);
    }
    const off_t end = lseek(descriptor, (off_t)size, SEEK_CUR);
    return write_at(descriptor, name, bytes, size, end - (off_t)size);
}

INTERPOSED int ftruncate64(int descriptor, off_t size)
{
    const size_t name = name_of(descriptor);
    if (name != ELSEWHERE) {
        note((struct deed){.kind = DEED_TRUNCATE, .file = file_of(name), .size = (size_t)size});
    }
    return (int)syscall(SYS_ftruncate, descriptor, size);
}

INTERPOSED int fsync(int descriptor)
{
    return sync_descriptor(descriptor);
}

INTERPOSED int fdatasync(int descriptor)
{
    return sync_descriptor(descriptor);
}

INTERPOSED int mkdir(const char *path, mode_t mode)
{
    const int result = mkdirat(AT_FDCWD, path, mode);
    const size_t name = result == 0 ? name_of_path(path) : ELSEWHERE;
    if (name != ELSEWHERE) {
        note((struct deed){.kind = DEED_MAKE_FOLDER, .file = disk_moment() + 1, .name = name});
    }
    return result;
}

INTERPOSED int rename(const char *from, const char *to)
{
    const int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    const size_t name = result == 0 ? name_of_path(from) : ELSEWHERE;
    if (name != ELSEWHERE) {
        const size_t new_name = name_of_path(to);
        const size_t file = disk.files[new_name] = file_of(name);
        disk.files[name] = 0;
        note((struct deed){.kind = DEED_RENAME, .file = file, .name = name, .new_name = new_name});
    }
    return result;
}

INTERPOSED int unlink(const char *path)
{
    const int result = unlinkat(AT_FDCWD, path, 0);
    const size_t name = result == 0 ? name_of_path(path) : ELSEWHERE;
    if (name != ELSEWHERE && disk.files[name] != 0) {
        note((struct deed){.kind = DEED_UNLINK, .file = disk.files[name], .name = name});
        disk.files[name] = 0;
    }
    return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
