#include "compute/staging.h"

#include "base/list.h"

#include <string.h>

enum { MOST_THREADS = 8, LEAST_SHARED_BYTES = 2 << 20 };

static int threads_worth_waking(size_t bytes, int threads) {
    return bytes < LEAST_SHARED_BYTES ? 1 : SS_CLAMP(threads, 1, MOST_THREADS);
}

void ss_stage_pictures(const Picture *pictures, int count, size_t picture_bytes, int threads, uint8_t *staged) {
#pragma omp parallel for num_threads(threads_worth_waking(count *picture_bytes, threads))
    for (int i = 0; i < count; i++)
        memcpy(staged + i * picture_bytes, pictures[i].pixels, picture_bytes);
}
