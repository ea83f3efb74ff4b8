/*
 * libFuzzer's way in. FOG_FUZZ names the target, and without it the names are listed. The seeds are
 * written to corpus/ in the folder TMPDIR, which must be there.
 */
#include <sodium.h>
#include <stdio.h>

#include "fuzz/target.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *chosen;

static void save_seed(const struct fuzz_target *target, struct bytes seed)
{
    static int saved;
    char name[128];
    snprintf(name, sizeof name, "corpus/%s-%d", target->name, saved++);
    fuzz_write(name, seed);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("FOG_FUZZ");
    for (size_t i = 0; (chosen = fuzz_target_at(i)) != NULL; i++) {
        if (name == NULL) {
            puts(chosen->name);
        } else if (strcmp(name, chosen->name) == 0) {
            break;
        }
    }
    if (name == NULL) {
        exit(EXIT_SUCCESS);
    }
    const char *folder = getenv("TMPDIR");
    MUST(chosen != NULL && folder != NULL && sodium_init() >= 0);
    fuzz_use_folder(folder);
    fuzz_sow(chosen, save_seed);
    fuzz_read_kept(chosen, "findings", save_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->run(chosen, (struct bytes){data, size});
    return 0;
}
