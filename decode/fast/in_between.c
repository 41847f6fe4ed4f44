#include "decode/fast/in_between.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum {
    REACH = 12,    /* how far a block is sought, in pixels of the reduced picture */
    MOVE_COST = 8, /* added to a block's difference for each pixel that it moves, so that flat ones stay put */
    /* Contrast is the difference between pixels so many columns and rows apart. */
    CONTRAST_COLUMNS = 9,
    CONTRAST_ROWS = 9,
    WHOLE = 256, /* a share of the way is counted in so many parts */
};

bool ss_can_match(PictureSize size) {
    return size.width % MATCHED_BLOCK == 0 && size.height % MATCHED_BLOCK == 0 &&
           size.width * size.height <= MOST_MATCHED_BLOCKS * MATCHED_BLOCK * MATCHED_BLOCK;
}

static int sum_of_differences(const uint8_t *a, const uint8_t *b, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

/* The rows are gathered first, so that the compiler can compare them in a few vectors. */
static int block_difference(const uint8_t *a, const uint8_t *b, ptrdiff_t stride) {
    uint8_t first[MATCHED_BLOCK * MATCHED_BLOCK], second[sizeof first];
    for (ptrdiff_t row = 0; row < MATCHED_BLOCK; row++) {
        memcpy(first + row * MATCHED_BLOCK, a + row * stride, MATCHED_BLOCK);
        memcpy(second + row * MATCHED_BLOCK, b + row * stride, MATCHED_BLOCK);
    }
    return sum_of_differences(first, second, sizeof first);
}

typedef struct {
    int x, y, cost;
} BlockMove;

static void try_move(const PictureMatch *match, int left, int top, int x, int y, BlockMove *best) {
    const ptrdiff_t width = match->size.width;
    if (left + x < 0 || top + y < 0 || left + x > width - MATCHED_BLOCK || top + y > match->size.height - MATCHED_BLOCK)
        return;
    const int penalty = MOVE_COST * (abs(x) + abs(y));
    if (penalty >= best->cost)
        return;
    const uint8_t *block = match->from + top * width + left, *moved = match->to + (top + y) * width + left + x;
    const int cost = penalty + block_difference(block, moved, width);
    if (cost < best->cost)
        *best = (BlockMove){x, y, cost};
}

/* Tries every second position, and then those around the best. */
static BlockMove find_block(const PictureMatch *match, int left, int top) {
    BlockMove best = {.cost = INT32_MAX};
    try_move(match, left, top, 0, 0, &best);
    for (int y = -REACH / 2; y <= REACH / 2; y += 2)
        for (int x = -REACH; x <= REACH; x += 2)
            try_move(match, left, top, x, y, &best);
    const BlockMove coarse = best;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            try_move(match, left, top, coarse.x + x, coarse.y + y, &best);
    return best;
}

static int contrast_of(const uint8_t *picture, PictureSize size) {
    const int distance = CONTRAST_ROWS * size.width + CONTRAST_COLUMNS;
    return sum_of_differences(picture, picture + distance, size.width * size.height - distance);
}

void ss_match_pictures(PictureMatch *match, const uint8_t *from, const uint8_t *to, PictureSize size) {
    *match = (PictureMatch){from, to, size};
    int block = 0, cost = 0;
    for (int top = 0; top < size.height; top += MATCHED_BLOCK)
        for (int left = 0; left < size.width; left += MATCHED_BLOCK, block++) {
            const BlockMove move = find_block(match, left, top);
            match->moves[block].x = (int8_t)move.x;
            match->moves[block].y = (int8_t)move.y;
            cost += move.cost;
        }
    const int contrast_from = contrast_of(from, size), contrast_to = contrast_of(to, size);
    const int noise = size.width * size.height / 2; /* so that two blank pictures are alike */
    match->unexplained = (double)cost / (SS_MIN(contrast_from, contrast_to) + noise);
}

static int rounded_share(int value, int share) {
    return (value * share + (value < 0 ? -WHOLE : WHOLE) / 2) / WHOLE;
}

/* One plane of both pictures and of the one between, which begins at `offset` in each. */
static void move_plane(const PictureMatch *match, size_t offset, int width, int height, int share, uint8_t *picture) {
    const int columns = match->size.width / MATCHED_BLOCK, rows = match->size.height / MATCHED_BLOCK;
    const uint8_t *from = match->from + offset, *to = match->to + offset;
    for (int block = 0; block < columns * rows; block++) {
        const int column = block % columns, row = block / columns;
        const int move_x = match->moves[block].x * width / match->size.width;
        const int move_y = match->moves[block].y * height / match->size.height;
        const int back_x = rounded_share(move_x, share), back_y = rounded_share(move_y, share);
        const int left = column * width / columns, right = (column + 1) * width / columns;
        for (int y = row * height / rows; y < (row + 1) * height / rows; y++) {
            const uint8_t *earlier = from + (ptrdiff_t)SS_CLAMP(y - back_y, 0, height - 1) * width;
            const uint8_t *later = to + (ptrdiff_t)SS_CLAMP(y - back_y + move_y, 0, height - 1) * width;
            uint8_t *out = picture + offset + (ptrdiff_t)y * width;
            for (int x = left; x < right; x++) {
                const int a = earlier[SS_CLAMP(x - back_x, 0, width - 1)];
                const int b = later[SS_CLAMP(x - back_x + move_x, 0, width - 1)];
                out[x] = (uint8_t)((a * (WHOLE - share) + b * share + WHOLE / 2) / WHOLE);
            }
        }
    }
}

void ss_picture_between(const PictureMatch *match, int step, int steps, uint8_t *picture) {
    const PictureSize size = match->size;
    const int share = WHOLE * step / steps;
    const size_t luma = (size_t)size.width * size.height, chroma = (size_t)size.chroma_width * size.chroma_height;
    move_plane(match, 0, size.width, size.height, share, picture);
    move_plane(match, luma, size.chroma_width, size.chroma_height, share, picture);
    move_plane(match, luma + chroma, size.chroma_width, size.chroma_height, share, picture);
}

void ss_mix_pictures(const uint8_t *from, const uint8_t *to, size_t bytes, double share, uint8_t *restrict picture) {
    const uint16_t weight = (uint16_t)(WHOLE * share);
    for (size_t i = 0; i < bytes; i++)
        picture[i] = (uint8_t)((uint16_t)(from[i] * (WHOLE - weight) + to[i] * weight + WHOLE / 2) / WHOLE);
}
