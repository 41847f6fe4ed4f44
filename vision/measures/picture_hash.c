#include "vision/measures/picture_hash.h"

#include "compute/vectors.h"
#include "omp/reduce.h"

enum {
    SIDE = 32,
    FREQUENCIES = 8,
    BAR_LEVEL = 20, /* the highest mean level of a line in a black bar; black is 16 */
};

/* 64 cos(n × 180° / (2 × SIDE)), for the first quarter of a turn. */
static const int COSINES[SIDE + 1] = {64, 64, 64, 63, 63, 62, 61, 60, 59, 58, 56, 55, 53, 51, 49, 47, 45,
                                      43, 41, 38, 36, 33, 30, 27, 24, 22, 19, 16, 12, 9,  6,  3,  0};

/* The weight of a pixel in a frequency of the discrete cosine transform. */
static int wave(int frequency, int pixel) {
    int angle = frequency * (2 * pixel + 1) % (4 * SIDE);
    if (angle > 2 * SIDE)
        angle = 4 * SIDE - angle;
    return angle > SIDE ? -COSINES[2 * SIDE - angle] : COSINES[angle];
}

static bool is_dark(const uint8_t *line, ptrdiff_t step, int length) {
    int sum = 0;
    for (ptrdiff_t i = 0; i < length; i++)
        sum += line[i * step];
    return sum <= BAR_LEVEL * length;
}

/* Of two bars that face each other, with the line in which they blend into the picture. */
static int bar_lines(const uint8_t *luma, ptrdiff_t line_step, int lines, ptrdiff_t step, int length) {
    int count = 0;
    while (count < lines * 3 / 8 && is_dark(luma + count * line_step, step, length) &&
           is_dark(luma + (lines - 1 - count) * line_step, step, length))
        count++;
    return count ? count + 1 : 0;
}

static void shrink_between_bars(const uint8_t *luma, int width, int height, uint8_t *small) {
    const int top = bar_lines(luma, width, height, 1, width);
    luma += (ptrdiff_t)top * width;
    height -= 2 * top;
    const int left = bar_lines(luma, 1, width, width, height);
    const Image inner = {{{luma + left, width, width - 2 * left, height, 1, 1}}};
    ss_reduce(&inner, (PictureSize){SIDE, SIDE}, small);
}

/* The bit for two frequencies of the stored picture. Reversing an axis changes the sign of its odd frequencies. */
static uint64_t bit_as_shown(int across, int down, int strength, const shotseg_video *video) {
    const bool reversed_across = (video->rotation >= 180) != video->mirrored;
    const bool reversed_down = video->rotation == 90 || video->rotation == 180;
    if ((reversed_across && across % 2) != (reversed_down && down % 2))
        strength = -strength;
    const int place = video->rotation % 180 ? across * FREQUENCIES + down : down * FREQUENCIES + across;
    return (uint64_t)(strength > 0) << place;
}

/* The cosine transform: first down the columns, and then across. */
VECTORISED(static, transform, (const uint8_t *restrict small, int *restrict strengths), (small, strengths)) {
    int waves[FREQUENCIES][SIDE];
#pragma GCC unroll 8 /* so that the waves are constants */
    for (int frequency = 0; frequency < FREQUENCIES; frequency++)
#pragma GCC unroll 32
        for (int pixel = 0; pixel < SIDE; pixel++)
            waves[frequency][pixel] = wave(frequency, pixel);
    for (int down = 0; down < FREQUENCIES; down++) {
        int columns[SIDE] = {0};
        for (int y = 0; y < SIDE; y++)
#pragma GCC unroll 1
            for (int x = 0; x < SIDE; x++)
                columns[x] += (int16_t)(waves[down][y] * small[y * SIDE + x]);
        for (int across = 0; across < FREQUENCIES; across++) {
            int strength = 0;
            for (int x = 0; x < SIDE; x++)
                strength += waves[across][x] * columns[x];
            strengths[down * FREQUENCIES + across] = strength;
        }
    }
}

uint64_t ss_picture_hash(const uint8_t *luma, int width, int height, const shotseg_video *video) {
    uint8_t small[SIDE * SIDE];
    shrink_between_bars(luma, width, height, small);
    int strengths[FREQUENCIES * FREQUENCIES];
    transform(small, strengths);
    uint64_t hash = 0;
    for (int i = 0; i < FREQUENCIES * FREQUENCIES; i++)
        hash |= bit_as_shown(i % FREQUENCIES, i / FREQUENCIES, strengths[i], video);
    return hash;
}
