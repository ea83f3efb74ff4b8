#include "grid/kernel.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "grid/paint.h"

/* Fastest first. */
static const struct kernel *const KERNELS[] = {
#ifdef FOG_X86_KERNELS
    &kernel_avx512,
    &kernel_avx2,
#endif
#ifdef FOG_NEON_KERNEL
    &kernel_neon,
#endif
    &kernel_scalar,
};

const struct kernel *kernel_available(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        if (KERNELS[i]->runs_here() && index-- == 0) {
            return KERNELS[i];
        }
    }
    return NULL;
}

enum fog_status kernel_choose(const char *name, const struct kernel **kernel,
                              struct fog_error *error)
{
    char choices[64] = "";
    const struct kernel *choice;
    for (size_t i = 0; (choice = kernel_available(i)) != NULL; i++) {
        if (name == NULL || name[0] == '\0' || strcmp(name, choice->name) == 0) {
            *kernel = choice;
            return FOG_OK;
        }
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", i > 0 ? ", " : "", choice->name);
    }
    return error_fail(error, FOG_INVALID,
                      "\"%s\" is not a kernel that runs on this CPU; choose from: %s", name,
                      choices);
}

const char *kernel_name(const struct kernel *kernel)
{
    return kernel->name;
}
