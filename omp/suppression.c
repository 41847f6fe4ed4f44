#include "core/arithmetic.h"
#include "core/directions.h"
#include "omp/stages.h"

#include <string.h>

SS_SHARED int peaks_along(const uint32_t *magnitude, int step) {
    return ((int)magnitude[0] > (int)magnitude[-step]) & ((int)magnitude[0] >= (int)magnitude[step]);
}

/* All four axes are tested and one is picked, which needs no branch. */
SS_SHARED void mark_peaks(const uint16_t *smooth, const uint32_t *magnitude, int width, int floor, int *peaks) {
#pragma omp simd
    for (int x = 1; x < width - 1; x++) {
        const int gx = smooth[x + 1] - smooth[x - 1], gy = smooth[x + width] - smooth[x - width];
        const int step = ss_gradient_step(gx, gy, width);
        const uint32_t *at = magnitude + x;
        peaks[x] =
            ((int)at[0] > floor) &
            (((step == 1) & peaks_along(at, 1)) | ((step == width) & peaks_along(at, width)) |
             ((step == width + 1) & peaks_along(at, width + 1)) | ((step == width - 1) & peaks_along(at, width - 1)));
    }
}

VECTORISED void ss_omp_suppress(Stages *stages, int width, int height, int threshold) {
    const uint8_t *direction_of = ss_direction_table();
    memset(stages->directions, NO_CONTOUR, (size_t)width * height);
    for (int y = 1; y < height - 1; y++) {
        const uint16_t *smooth = stages->smooth + y * width;
        int peaks[MAX_ANALYSIS_WIDTH], found[MAX_ANALYSIS_WIDTH], count = 0;
        mark_peaks(smooth, stages->magnitude + y * width, width, threshold * threshold, peaks);
        for (int x = 1; x < width - 1; x++) {
            found[count] = x;
            count += peaks[x];
        }
        for (int i = 0; i < count; i++) {
            const uint16_t *at = smooth + found[i];
            stages->directions[y * width + found[i]] = direction_of[ss_bearing(at[1] - at[-1], at[width] - at[-width])];
        }
    }
}
