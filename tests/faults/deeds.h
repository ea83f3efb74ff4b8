/* The disk's record, which disk.c writes and outage.c reads. */
#ifndef FOG_FAULTS_DEEDS_H
#define FOG_FAULTS_DEEDS_H

#include "base/array.h"

enum deed_kind {
    DEED_WRITE,
    DEED_TRUNCATE,
    DEED_SYNC,
    DEED_CREATE,
    DEED_MAKE_FOLDER,
    DEED_RENAME,
    DEED_UNLINK,
};

enum {
    DEED_NAME_SIZE = 64,
    MOST_NAMES = 128,
};

struct deed {
    enum deed_kind kind;
    size_t file;      /* The moment of its creation, plus 1. */
    size_t synced_at; /* The first moment at which it is safe, or SIZE_MAX. */
    bool is_forsaken; /* Its sync failed. */
    size_t name;      /* This and the next are indices of names. */
    size_t new_name;
    size_t offset;
    size_t size;
    uint8_t *bytes;
};

struct deeds {
    ARRAY(struct deed) list;
    char names[MOST_NAMES][DEED_NAME_SIZE]; /* As in "/data/fog.db". Folders precede their files. */
    size_t name_count;
};

const struct deeds *disk_deeds(void);

#endif
