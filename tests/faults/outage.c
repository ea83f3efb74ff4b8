/* Makes a moment of the disk's record into a folder again. */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "faults/deeds.h"
#include "faults/disk.h"
#include "faults/trial.h"

enum {
    SECTOR_BYTES = 512
};

struct cut {
    const struct deed *deeds;
    size_t moment;
    enum outage outage;
    struct random random;
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void disk_empty_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    ck_assert_int_eq(mkdir(folder, 0700), 0);
}

static bool survives(struct cut *cut, const struct deed *deed)
{
    return deed->synced_at <= cut->moment || cut->outage == OUTAGE_KEEPS ||
           (cut->outage != OUTAGE_DROPS && random_below(&cut->random, 3) != 0);
}

static void put(int descriptor, const uint8_t *bytes, size_t size, size_t offset)
{
    if (pwrite(descriptor, bytes, size, (off_t)offset) != (ssize_t)size) {
        ck_abort_msg("cannot write the disk's image");
    }
}

static void tear(struct cut *cut, const struct deed *deed, int descriptor)
{
    const size_t end = (size_t)lseek(descriptor, 0, SEEK_END);
    for (size_t done = 0, size; done < deed->size; done += size) {
        const size_t at = deed->offset + done;
        size = MIN_OF(deed->size - done, SECTOR_BYTES - at % SECTOR_BYTES);
        if (random_below(&cut->random, 12) != 0) {
            put(descriptor, deed->bytes + done, size, at);
        } else if (at >= end) {
            uint8_t noise[SECTOR_BYTES];
            memset(noise, (int)random_below(&cut->random, 256), size);
            put(descriptor, noise, size, at);
        }
    }
}

static void fill(struct cut *cut, size_t file, int descriptor)
{
    for (const struct deed *deed = cut->deeds; deed < cut->deeds + cut->moment; deed++) {
        if (deed->file != file || deed->kind > DEED_TRUNCATE) {
            continue;
        }
        if (deed->kind == DEED_TRUNCATE) {
            ck_assert(!survives(cut, deed) || ftruncate(descriptor, (off_t)deed->size) == 0);
        } else if (cut->outage == OUTAGE_TEARS && deed->synced_at > cut->moment) {
            tear(cut, deed, descriptor);
        } else if (survives(cut, deed)) {
            put(descriptor, deed->bytes, deed->size, deed->offset);
        }
    }
}

static void find_files(struct cut *cut, size_t *files)
{
    for (const struct deed *deed = cut->deeds; deed < cut->deeds + cut->moment; deed++) {
        if (deed->kind <= DEED_SYNC || !survives(cut, deed)) {
            continue;
        }
        if (deed->kind == DEED_CREATE || deed->kind == DEED_MAKE_FOLDER) {
            files[deed->name] = deed->file;
        } else if (files[deed->name] == deed->file) {
            files[deed->name] = 0;
        }
        if (deed->kind == DEED_RENAME) {
            files[deed->new_name] = deed->file;
        }
    }
}

void disk_recover(size_t moment, enum outage outage, uint64_t seed, const char *folder)
{
    const struct deeds *deeds = disk_deeds();
    struct cut cut = {deeds->list.items, moment, outage, {seed}};
    size_t files[MOST_NAMES] = {0};
    find_files(&cut, files);
    disk_empty_folder(folder);
    for (size_t name = 0; name < deeds->name_count; name++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", folder, deeds->names[name]);
        if (files[name] != 0 && cut.deeds[files[name] - 1].kind == DEED_MAKE_FOLDER) {
            mkdir(path, 0700);
        } else if (files[name] != 0) {
            /* It is lost if its folder is. */
            const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
            if (descriptor >= 0) {
                fill(&cut, files[name], descriptor);
                close(descriptor);
            }
        }
    }
}

/* A sample is taken where most is at stake: just before a sync or a change of name, and last. */
void disk_try_outages(size_t first, size_t sample, outage_judge *judge, void *context)
{
    const char *folder = test_path("image");
    const struct deed *deeds = disk_deeds()->list.items;
    const size_t last = disk_moment();
    size_t turning_points = 0;
    size_t trials = 0;
    struct random random = {last};
    disk_stop();
    for (size_t moment = first; moment < last; moment++) {
        turning_points += deeds[moment].kind != DEED_WRITE;
    }
    for (size_t moment = first; moment <= last; moment++) {
        const bool turns = moment == last || deeds[moment].kind != DEED_WRITE;
        const uint32_t tries = OUTAGE_COUNT * (turns && trial_is_thorough() ? 4 : 1);
        for (uint32_t try = 0; try < tries; try++) {
            if (trial_is_thorough() || (moment == last && try == OUTAGE_DROPS) ||
                (turns && random_below(&random, (uint32_t)turning_points * tries + 1) < sample)) {
                trial_name("power lost at moment %zu of %zu, try %u", moment, last, try);
                disk_recover(moment, try % OUTAGE_COUNT, moment * 16 + try, folder);
                judge(context, moment, folder);
                trials++;
            }
        }
    }
    trial_report("%zu outages at %zu moments", trials, last + 1 - first);
}
