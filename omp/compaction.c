#include "omp/stages.h"

/* Lists a row's contour points without a branch, since which pixels they are cannot be predicted. */
static int list_points(const uint8_t *row, int width, int16_t *columns) {
    int count = 0;
    for (int x = 0; x < width; x++) {
        columns[count] = (int16_t)x;
        count += row[x] != NO_CONTOUR;
    }
    return count;
}

void ss_omp_compact(Stages *stages, int width, int height) {
    /* Four sets of counts, so that a run of equal bytes does not wait on one counter. */
    int counts[4][256] = {{0}}, next[DIRECTIONS];
#pragma GCC unroll 4
    for (unsigned i = 0; i < (unsigned)(width * height); i++)
        counts[i % 4][stages->directions[i]]++;
    stages->starts[0] = 0;
    for (int theta = 0; theta < DIRECTIONS; theta++) {
        next[theta] = stages->starts[theta];
        stages->starts[theta + 1] =
            next[theta] + counts[0][theta] + counts[1][theta] + counts[2][theta] + counts[3][theta];
    }
    int16_t columns[MAX_ANALYSIS_WIDTH + 1] = {0};
    for (int y = 0; y < height; y++) {
        const uint8_t *row = stages->directions + y * width;
        const int count = list_points(row, width, columns);
        for (int i = 0; i < count; i++)
            stages->points[next[row[columns[i]]]++] = (Point){columns[i], (int16_t)y};
    }
}
