/* A PNG of any colour type and depth, cut down to one bit a pixel. */
#ifndef FOG_FORMATS_STENCIL_H
#define FOG_FORMATS_STENCIL_H

#include "base/buffer.h"
#include "base/error.h"

enum {
    LIMIT_STENCIL_PIXELS = 1 << 28
};

/* Which opaque pixels are set. Transparent ones never are. */
enum stencil_shade {
    STENCIL_DARK,
    STENCIL_LIGHT,
};

struct stencil {
    uint32_t width;
    uint32_t height;
    uint8_t *bits; /* Pixel x + y * width from the top left, lowest bit first. */
};

/* Sets `stencil`, whose bits the caller frees, only on success. `path` is for errors. */
FOG_MUST_USE enum fog_status stencil_decode(struct bytes file, const char *path,
                                            enum stencil_shade shade, struct stencil *stencil,
                                            struct fog_error *error);

#endif
