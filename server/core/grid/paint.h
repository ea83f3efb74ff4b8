/* What a kernel does: it paints a brush onto some patches of one block. Private to grid/. */
#ifndef FOG_GRID_PAINT_H
#define FOG_GRID_PAINT_H

#include "grid/brush.h"
#include "grid/kernel.h"
#include "grid/patch.h"

/* Windows is left out because GCC does not align its stack there for spills of wide vectors. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define FOG_X86_KERNELS
#endif

#ifdef __aarch64__
#define FOG_NEON_KERNEL
#endif

struct canvas {
    struct cell origin;   /* The block's first cell. */
    uint64_t wanted;      /* The patches to paint. */
    const uint8_t *slots; /* Where in `patches` each of them is. */
    struct patch *patches;
};

struct painted {
    uint64_t changed;
    uint64_t clear; /* The wanted patches that are now wholly explored. */
    uint32_t coverage_gained;
};

struct kernel {
    const char *name;
    bool (*runs_here)(void);

    /* Any kernel but the scalar one is given only ordinary brushes. */
    struct painted (*paint)(const struct brush *brush, const struct canvas *canvas);
};

extern const struct kernel kernel_scalar;
extern const struct kernel kernel_avx2;
extern const struct kernel kernel_avx512;
extern const struct kernel kernel_neon;

#endif
