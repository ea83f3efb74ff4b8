/*
 * What is wrong with the machine, for a fogd that is linked with ailments.c. The test and the
 * daemon both map the file that FOG_AILMENTS names.
 */
#ifndef FOG_FAULTS_AILMENTS_H
#define FOG_FAULTS_AILMENTS_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct ailments {
    _Atomic bool disk_is_full;
    _Atomic bool syncs_fail;
    _Atomic bool syncs_hang;
    _Atomic int hung_syncs;
    _Atomic uint32_t failing_allocations; /* One in so many fails, or none if it is 0. */
    _Atomic bool spares_the_loop;         /* Only other threads' allocations fail. */
    _Atomic int64_t wall_shift_s;
    _Atomic int64_t steady_shift_s; /* Time that has passed without being waited for. */
};

static inline struct ailments *ailments_map(const char *path)
{
    const int descriptor = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (descriptor < 0 || ftruncate(descriptor, sizeof(struct ailments)) != 0) {
        abort();
    }
    struct ailments *ailments =
        mmap(NULL, sizeof *ailments, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return ailments;
}

#endif
