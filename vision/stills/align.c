#include "vision/stills/align.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED_ROWS = 120, LARGEST_COST = 24 };

typedef struct {
    int x, y;
} Shift;

static int column_sum(const uint8_t *rgb, Extent size, int x, int y) {
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
        const uint8_t *pixel = rgb + 3 * beside((Spot){x, y, 0, size}, 0, dy);
        sum += pixel[0] + 2 * pixel[1] + pixel[2];
    }
    return sum;
}

void ss_soft_gray(const uint8_t *rgb, Extent size, uint8_t *soft) {
    for (int y = 0; y < size.height; y++) {
        int left = column_sum(rgb, size, 0, y), middle = left;
        for (int x = 0; x < size.width; x++) {
            const int right = column_sum(rgb, size, x + 1, y);
            *soft++ = (uint8_t)((left + middle + right + 18) / 36);
            left = middle;
            middle = right;
        }
    }
}

/* The part of the reference that a shifted picture covers. */
static Box overlap(Extent size, Shift shift) {
    return (Box){SS_MAX(0, -shift.x), SS_MAX(0, -shift.y), size.width - abs(shift.x), size.height - abs(shift.y)};
}

/* Each pixel's cost is capped, so that something moving in front does not outweigh the background. */
static double mismatch(const uint8_t *reference, const uint8_t *other, Extent size, Shift shift) {
    if (abs(shift.x) > size.width / 2 || abs(shift.y) > size.height / 2)
        return INFINITY;
    const Box box = overlap(size, shift);
    int64_t sum = 0, count = 0;
    for (ptrdiff_t y = box.y; y < box.y + box.height; y += 1 + size.height / COMPARED_ROWS) {
        const uint8_t *a = reference + y * size.width + box.x,
                      *b = other + (y + shift.y) * size.width + box.x + shift.x;
        uint32_t row = 0;
        for (int x = 0; x < box.width; x++)
            row += lesser_byte(greater_byte(a[x], b[x]) - lesser_byte(a[x], b[x]), LARGEST_COST);
        sum += row;
        count += box.width;
    }
    return (double)sum / (double)count;
}

/* Searches around a first guess in steps that halve. A move must lower the mismatch by 1%, or noise alone would shift a
 * plain picture. */
static Shift find_shift(const uint8_t *reference, const uint8_t *other, Extent size, Shift best) {
    double least = mismatch(reference, other, size, best);
    for (int step = SS_MAX(size.width / 32, 1); step >= 1;) {
        const Shift from = best;
        const double needed = least * 0.99;
        for (int i = 0; i < 9; i++) {
            const Shift shift = {from.x + (i % 3 - 1) * step, from.y + (i / 3 - 1) * step};
            if (shift.x == from.x && shift.y == from.y)
                continue;
            const double cost = mismatch(reference, other, size, shift);
            if (cost < needed && cost < least) {
                least = cost;
                best = shift;
            }
        }
        if (best.x == from.x && best.y == from.y)
            step /= 2;
    }
    return best;
}

static void move(uint8_t *picture, const uint8_t *reference, Extent size, int channels, Shift shift, uint8_t *spare) {
    const Box box = overlap(size, shift);
    memcpy(spare, picture, area_of(size) * channels);
    memcpy(picture, reference, area_of(size) * channels);
    for (ptrdiff_t y = box.y; y < box.y + box.height; y++)
        memcpy(picture + (y * size.width + box.x) * channels,
               spare + ((y + shift.y) * size.width + box.x + shift.x) * channels, (size_t)box.width * channels);
}

bool ss_align_stack(Stack *stack, uint8_t *soft, int reference) {
    const size_t area = area_of(stack->size);
    uint8_t *spare = malloc(area * 3);
    if (!spare)
        return false;
    for (int side = -1; side <= 1; side += 2) {
        Shift shift = {0, 0};
        for (int i = reference + side; i >= 0 && i < stack->count; i += side) {
            shift = find_shift(soft + reference * area, soft + i * area, stack->size, shift);
            if (!shift.x && !shift.y)
                continue;
            move(soft + i * area, soft + reference * area, stack->size, 1, shift, spare);
            move(ss_stack_picture(stack, i), ss_stack_picture(stack, reference), stack->size, 3, shift, spare);
        }
    }
    free(spare);
    return true;
}
