#include "omp/contour_bits.h"
#include "omp/stages.h"

void ss_omp_compact(Stages *stages, int width, int height) {
    int counts[DIRECTIONS] = {0}, next[DIRECTIONS];
    for (int first = 0; first < width * height; first += BITS_AT_ONCE)
        for (uint64_t bits = ss_contour_bits(stages->directions, first, width * height); bits; bits &= bits - 1)
            counts[stages->directions[first + __builtin_ctzll(bits)]]++;
    stages->starts[0] = 0;
    for (int theta = 0; theta < DIRECTIONS; theta++) {
        next[theta] = stages->starts[theta];
        stages->starts[theta + 1] = next[theta] + counts[theta];
    }
    for (int y = 0; y < height; y++) {
        const uint8_t *row = stages->directions + y * width;
        for (int left = 0; left < width; left += BITS_AT_ONCE)
            for (uint64_t bits = ss_contour_bits(row, left, width); bits; bits &= bits - 1) {
                const int x = left + __builtin_ctzll(bits);
                stages->points[next[row[x]]++] = (Point){(int16_t)x, (int16_t)y};
            }
    }
}
