/*
 * A disk that can lose power, under one folder.
 *
 * It takes the place of the system calls that SQLite's Unix VFS makes, which are also those of our
 * own file code, and records them. Any moment of the record can then be made into a folder again.
 * Only what POSIX promises is sure to be there: bytes once their file has been synced, and names
 * once their folder has. For one thread.
 */
#ifndef FOG_FAULTS_DISK_H
#define FOG_FAULTS_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What becomes of all that was not synced. */
enum outage {
    OUTAGE_DROPS,
    OUTAGE_KEEPS,
    OUTAGE_REORDERS, /* Each write and each change of a name is kept or not. */
    OUTAGE_TEARS,    /* So is each sector of a write, and one that grew the file may be noise. */
    OUTAGE_COUNT,
};

/* Starts a new record. The folder must be empty. */
void disk_record(const char *folder);
void disk_stop(void);

/* How many writes, syncs and changes of name have been recorded. */
size_t disk_moment(void);

/*
 * From that moment until disk_mend, writes find the disk full, or files' syncs fail. As on Linux,
 * the writes that a failed sync was for can still be read, but no later sync saves them.
 */
void disk_fail_writes(size_t moment);
void disk_fail_syncs(size_t moment);
void disk_mend(void);

/* Replaces `folder` with what is found after the power has failed at that moment. */
void disk_recover(size_t moment, enum outage outage, uint64_t seed, const char *folder);

typedef void outage_judge(void *context, size_t moment, const char *folder);

/* Has each moment from `first` on judged after each outage, or about `sample` unless thorough. */
void disk_try_outages(size_t first, size_t sample, outage_judge *judge, void *context);

void disk_empty_folder(const char *folder);

#endif
