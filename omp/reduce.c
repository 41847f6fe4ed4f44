#include "omp/reduce.h"

#include "core/arithmetic.h"
#include "omp/stages.h"

#include <string.h>

/* A strip's sums fit in the first-level cache, and 16 weighted rows in 16 bits. */
enum { MAX_REDUCED_WIDTH = 1024, STRIP = 2048, ROWS_PER_SUM = 16 };

/* With constant arguments, each common layout gets a vector loop of its own. */
SS_SHARED void add_samples(uint16_t *restrict sums, const uint8_t *restrict row, int count, uint16_t weight, int step,
                           int bytes, int shift) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint16_t sample = row[x * step];
        if (bytes == 2)
            memcpy(&sample, &row[x * step], 2);
        sums[x] += weight * (uint16_t)(sample >> shift & 255);
    }
}

SS_SHARED void add_row(uint16_t *sums, const Plane *plane, int left, int y, int count, uint16_t weight) {
    const uint8_t *row = plane->data + y * plane->stride + (ptrdiff_t)left * plane->step;
    if (plane->step == 1 && !plane->shift)
        add_samples(sums, row, count, weight, 1, 1, 0);
    else if (plane->step == 2 && plane->bytes == 2)
        add_samples(sums, row, count, weight, 2, 2, plane->shift & 15);
    else if (plane->step == 2 && !plane->shift)
        add_samples(sums, row, count, weight, 2, 1, 0);
    else
        add_samples(sums, row, count, weight, plane->step, plane->bytes, plane->shift);
}

SS_SHARED void sum_columns(uint32_t *columns, const Plane *plane, int left, int count, Cover rows) {
    const int end = (rows.to + SUBPIXELS - 1) / SUBPIXELS;
    memset(columns, 0, count * sizeof *columns);
    for (int top = rows.from / SUBPIXELS; top < end; top += ROWS_PER_SUM) {
        uint16_t sums[STRIP];
        memset(sums, 0, count * sizeof *sums);
        for (int y = top; y < ss_min(end, top + ROWS_PER_SUM); y++)
            add_row(sums, plane, left, y, count, (uint16_t)ss_cover_weight(rows, y));
        for (int x = 0; x < count; x++)
            columns[x] += sums[x];
    }
}

/* The weighted sum of all columns before a subpixel, from running totals. */
SS_SHARED int64_t sum_before(const int64_t *totals, unsigned subpixel) {
    const int64_t *at = totals + subpixel / SUBPIXELS;
    return at[0] * SUBPIXELS + (at[1] - at[0]) * (subpixel % SUBPIXELS);
}

/* Reduces as many pixels of a row, from `first`, as one strip of the source holds, and returns where it stopped. */
SS_SHARED int reduce_strip(const Plane *plane, Cover rows, const Cover *covers, int first, int width, double *sums) {
    const int left = covers[first].from / SUBPIXELS;
    int end = width;
    while (end > first + 1 && covers[end - 1].to > (left + STRIP) * SUBPIXELS)
        end--;
    const int count = (covers[end - 1].to + SUBPIXELS - 1) / SUBPIXELS - left;
    uint32_t columns[STRIP];
    sum_columns(columns, plane, left, count, rows);
    int64_t totals[STRIP + 2], total = totals[0] = 0;
    for (int x = 0; x < count; x++)
        totals[x + 1] = total += columns[x];
    totals[count + 1] = total;
    for (int x = first; x < end; x++)
        sums[x] = (double)(sum_before(totals, covers[x].to - left * SUBPIXELS) -
                           sum_before(totals, covers[x].from - left * SUBPIXELS));
    return end;
}

VECTORISED static void reduce_plane(const Plane *plane, int width, int height, bool full_range, bool chroma,
                                    uint8_t *restrict out) {
    Cover covers[MAX_REDUCED_WIDTH];
    double sums[MAX_REDUCED_WIDTH], spans[MAX_REDUCED_WIDTH];
    for (int x = 0; x < width; x++) {
        covers[x] = ss_cover(x, width, plane->width);
        spans[x] = covers[x].to - covers[x].from;
    }
    for (int y = 0; y < height; y++, out += width) {
        const Cover rows = ss_cover(y, height, plane->height);
        for (int x = 0; x < width;)
            x = reduce_strip(plane, rows, covers, x, width, sums);
        for (int x = 0; x < width; x++) {
            const double area = spans[x] * (rows.to - rows.from);
            out[x] = (uint8_t)(int)((2 * sums[x] + area) / (2 * area));
        }
        for (int x = 0; full_range && x < width; x++)
            out[x] = (uint8_t)ss_limited_range(out[x], chroma);
    }
}

void ss_reduce(const Image *image, PictureSize size, uint8_t *picture) {
    reduce_plane(&image->planes[0], size.width, size.height, image->full_range, false, picture);
    const size_t chroma_pixels = (size_t)size.chroma_width * size.chroma_height;
    for (int i = 1; i < 3; i++) {
        uint8_t *out = picture + (size_t)size.width * size.height + (i - 1) * chroma_pixels;
        if (image->planes[i].data)
            reduce_plane(&image->planes[i], size.chroma_width, size.chroma_height, image->full_range, true, out);
        else
            memset(out, NEUTRAL_CHROMA, chroma_pixels);
    }
}
