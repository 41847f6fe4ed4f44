#include "omp/kernels.h"

#include <stdlib.h>
#include <string.h>

/* The CPU needs no choosing, and its work is done on return. */
static bool always_ready(const Launch *launch, shotseg_error *error) {
    (void)launch;
    (void)error;
    return true;
}

static void copy(const Launch *launch, void *to, const void *from, size_t bytes) {
    (void)launch;
    memcpy(to, from, bytes);
}

const Kernels *ss_omp_kernels(void) {
    static const Kernels kernels = {.name = "omp",
                                    .select = always_ready,
                                    .allocate = malloc,
                                    .release = free,
                                    .copy = copy,
                                    .wait = always_ready,
                                    .edge_stage = ss_omp_edge_stage,
                                    .gabor_bank = ss_omp_gabor_bank,
                                    .fuse = ss_omp_fuse,
                                    .merge_exposures = ss_omp_merge_exposures,
                                    .count_motion = ss_omp_count_motion,
                                    .scan_faces = ss_omp_scan_faces,
                                    .sum_regions = ss_omp_sum_regions};
    return &kernels;
}
