/* A PNG of a scene from above, with +Z up, in which what is light and opaque is explorable. */
#ifndef FOG_FORMATS_MASK_FILE_H
#define FOG_FORMATS_MASK_FILE_H

#include "grid/completion.h"

enum {
    LIMIT_MASK_PIXELS = 1 << 28, /* And cells of a scene that has a mask. */
    LIMIT_MASK_FILE_BYTES = 64 << 20,
};

/* Sets `mask`, for the caller to destroy, only on success. */
FOG_MUST_USE enum fog_status mask_file_read(const char *path, const struct geometry *geometry,
                                            struct mask **mask, struct fog_error *error);

#endif
