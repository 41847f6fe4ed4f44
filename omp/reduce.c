#include "omp/reduce.h"

#include "compute/arithmetic.h"
#include "omp/stages.h"

#include <string.h>

/* One row of a strip's sums fits in the first-level cache, and 16 weighted rows in 16 bits. */
enum { MAX_REDUCED_WIDTH = MAX_ANALYSIS_WIDTH, STRIP = 1024, ROWS_PER_SUM = 16, BAND = 8 };

typedef uint32_t Lanes __attribute__((vector_size(BAND * sizeof(uint32_t))));
typedef uint32_t LooseLanes __attribute__((vector_size(sizeof(Lanes)), aligned(4), may_alias));

/* With constant arguments, each common layout gets a vector loop of its own. */
SS_SHARED void add_samples(uint16_t *restrict sums, bool first, const uint8_t *restrict row, int count, uint16_t weight,
                           int step, int bytes, int shift) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint16_t sample = row[x * step];
        if (bytes == 2)
            memcpy(&sample, &row[x * step], 2);
        sums[x] = (uint16_t)((first ? 0 : sums[x]) + weight * (uint16_t)(sample >> shift & 255));
    }
}

SS_SHARED void add_row(uint16_t *sums, bool first, const Plane *plane, int left, int y, int count, uint16_t weight) {
    const uint8_t *row = plane->data + y * plane->stride + (ptrdiff_t)left * plane->step;
    if (plane->step == 1 && !plane->shift)
        add_samples(sums, first, row, count, weight, 1, 1, 0);
    else if (plane->step == 2 && plane->bytes == 2)
        add_samples(sums, first, row, count, weight, 2, 2, plane->shift & 15);
    else if (plane->step == 2 && !plane->shift)
        add_samples(sums, first, row, count, weight, 2, 1, 0);
    else if (plane->step == 3 && plane->bytes == 1)
        add_samples(sums, first, row, count, weight, 3, 1, 0);
    else if (plane->step == 4 && plane->bytes == 1)
        add_samples(sums, first, row, count, weight, 4, 1, 0);
    else
        add_samples(sums, first, row, count, weight, plane->step, plane->bytes, plane->shift);
}

/* Zeros follow, up to a whole number of vectors. */
SS_SHARED void sum_columns(uint32_t *restrict columns, const Plane *plane, int left, int count, Cover rows) {
    const int first = rows.from / SUBPIXELS, end = (rows.to + SUBPIXELS - 1) / SUBPIXELS;
    for (int top = first; top < end; top += ROWS_PER_SUM) {
        uint16_t sums[STRIP];
        add_row(sums, true, plane, left, top, count, (uint16_t)ss_cover_weight(rows, top));
        for (int y = top + 1; y < ss_min(end, top + ROWS_PER_SUM); y++)
            add_row(sums, false, plane, left, y, count, (uint16_t)ss_cover_weight(rows, y));
        for (int x = 0; x < count; x++)
            columns[x] = (top == first ? 0 : columns[x]) + sums[x];
    }
    *(LooseLanes *)(columns + count) = (Lanes){0};
}

SS_SHARED void transpose(Lanes square[BAND]) {
    Lanes pairs[BAND], fours[BAND];
#pragma GCC unroll 4
    for (int i = 0; i < BAND; i += 2) {
        pairs[i] = __builtin_shufflevector(square[i], square[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = __builtin_shufflevector(square[i], square[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < BAND; i += 2) {
        const int from = i / 4 * 4 + i / 2 % 2;
        fours[i] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[i + 1] = __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < BAND / 2; i++) {
        square[i] = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        square[i + 4] = __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* A band is rows of the result that are summed across together, one in each lane of a vector. */
typedef struct {
    Cover rows[BAND], columns[MAX_REDUCED_WIDTH];
    double shares[MAX_REDUCED_WIDTH]; /* one over the width of each column */
    Lanes pixels[MAX_REDUCED_WIDTH];
} Band;

/* Running totals may wrap, since the difference across one reduced pixel fits in 31 bits. */
SS_SHARED void total_columns(Lanes *restrict totals, const Plane *plane, const Band *band, int left, int count) {
    uint32_t columns[BAND][STRIP + 2 * BAND];
    for (int lane = 0; lane < BAND; lane++)
        sum_columns(columns[lane], plane, left, count, band->rows[lane]);
    Lanes total = totals[0] = (Lanes){0};
    for (int x = 0; x <= count; x += BAND) {
        Lanes square[BAND];
#pragma GCC unroll 8
        for (int lane = 0; lane < BAND; lane++)
            square[lane] = *(const LooseLanes *)&columns[lane][x];
        transpose(square);
#pragma GCC unroll 8
        for (int i = 0; i < BAND; i++)
            totals[x + i + 1] = total += square[i];
    }
}

/* Reduces as many pixels of a band, from `first`, as one strip of the source holds, and returns where it stopped. */
SS_SHARED int reduce_strip(const Plane *plane, Band *band, int first, int width) {
    typedef int Signed __attribute__((vector_size(sizeof(Lanes))));
    typedef double Means __attribute__((vector_size(BAND * sizeof(double))));
    const Cover *covers = band->columns;
    const int left = covers[first].from / SUBPIXELS;
    int end = width;
    while (end > first + 1 && covers[end - 1].to > (left + STRIP) * SUBPIXELS)
        end--;
    Lanes totals[STRIP + BAND + 1];
    total_columns(totals, plane, band, left, (covers[end - 1].to + SUBPIXELS - 1) / SUBPIXELS - left);

    Means shares = {0};
    for (int lane = 0; lane < BAND; lane++)
        shares[lane] = 1. / (band->rows[lane].to - band->rows[lane].from);
    for (int x = first; x < end; x++) {
        const unsigned from = covers[x].from - left * SUBPIXELS, to = covers[x].to - left * SUBPIXELS;
        const Lanes *start = totals + from / SUBPIXELS, *stop = totals + to / SUBPIXELS;
        const Lanes ends = (stop[1] - stop[0]) * (to % SUBPIXELS) - (start[1] - start[0]) * (from % SUBPIXELS);
        const Means sum = __builtin_convertvector((Signed)(stop[0] - start[0]), Means) * (double)SUBPIXELS +
                          __builtin_convertvector((Signed)ends, Means);
        /* A quarter is too little to change a rounding, and more than the error of multiplying. */
        band->pixels[x] = (Lanes) __builtin_convertvector((sum + 0.25) * (shares * band->shares[x]) + 0.5, Signed);
    }
    return end;
}

SS_SHARED void store_band(Band *band, int width, int height, uint8_t *restrict out) {
    uint32_t rows[BAND][MAX_REDUCED_WIDTH];
    for (int x = 0; x < width; x += BAND) {
        transpose(band->pixels + x);
        for (int lane = 0; lane < BAND; lane++)
            *(LooseLanes *)&rows[lane][x] = band->pixels[x + lane];
    }
    for (int lane = 0; lane < height; lane++)
        for (int x = 0; x < width; x++)
            out[lane * width + x] = (uint8_t)rows[lane][x];
}

VECTORISED(static, reduce_plane,
           (const Plane *plane, int width, int height, bool full_range, bool chroma, uint8_t *restrict out),
           (plane, width, height, full_range, chroma, out)) {
    Band band;
    for (int x = 0; x < width; x++) {
        band.columns[x] = ss_cover(x, width, plane->width);
        band.shares[x] = 1. / (band.columns[x].to - band.columns[x].from);
    }
    for (int top = 0; top < height; top += BAND) {
        for (int lane = 0; lane < BAND; lane++) /* past the end, any one row will do */
            band.rows[lane] = top + lane < height ? ss_cover(top + lane, height, plane->height) : (Cover){0, 1};
        for (int x = 0; x < width;)
            x = reduce_strip(plane, &band, x, width);
        store_band(&band, width, ss_min(BAND, height - top), out + top * width);
    }
    for (int i = 0; full_range && i < width * height; i++)
        out[i] = (uint8_t)ss_limited_range(out[i], chroma);
}

/* Not inlined, so that only RGB pays for the stack. */
__attribute__((noinline)) static void reduce_rgb(const Image *image, PictureSize size, uint8_t *picture) {
    uint8_t planes[3][MAX_ANALYSIS_WIDTH * MAX_ANALYSIS_HEIGHT];
    const int pixels = size.width * size.height;
    for (int i = 0; i < 3; i++)
        reduce_plane(&image->planes[i], size.width, size.height, false, false, planes[i]);
    for (int i = 0; i < pixels; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it takes the size for empty and then for not
        const int red = planes[0][i], green = planes[1][i], blue = planes[2][i];
        picture[i] = (uint8_t)ss_from_rgb(0, red, green, blue);
        planes[1][i] = (uint8_t)ss_from_rgb(1, red, green, blue);
        planes[2][i] = (uint8_t)ss_from_rgb(2, red, green, blue);
    }
    for (int i = 1; size.chroma_width && i < 3; i++)
        reduce_plane(&(Plane){planes[i], size.width, size.width, size.height, 1, 1}, size.chroma_width,
                     size.chroma_height, false, true,
                     picture + pixels + (i - 1) * size.chroma_width * size.chroma_height);
}

void ss_reduce(const Image *image, PictureSize size, uint8_t *picture) {
    if (image->rgb) {
        reduce_rgb(image, size, picture);
        return;
    }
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
