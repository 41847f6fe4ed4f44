#include "classifier/steps/pixels.h"

#include "compute/arithmetic.h"
#include "compute/vectors.h"

VECTORISED(static, halve, (const SmallPicture *restrict picture, HalfPicture *restrict half, uint32_t *change),
           (picture, half, change)) {
    uint32_t sum = 0;
    for (int y = 0; y < THUMB_HEIGHT; y++) {
        const uint8_t *above = picture->luma[2 * y], *below = picture->luma[2 * y + 1];
        for (int x = 0; x < THUMB_WIDTH; x++) {
            const uint8_t level =
                (uint8_t)((above[2 * x] + above[2 * x + 1] + below[2 * x] + below[2 * x + 1] + 2) >> 2);
            sum += abs(level - half->luma[y][x]);
            half->luma[y][x] = level;
        }
    }
    *change = sum;
}

uint32_t ss_halve(const SmallPicture *picture, HalfPicture *half) {
    uint32_t change;
    halve(picture, half, &change);
    return change;
}

/* Shades */

enum {
    MARK_CONTRAST = 12, /* gray levels by which a logo's pixels stand out from a blank */
    MOST_MARKS = 4      /* per cent of the area */
};

typedef struct {
    uint32_t sum, squares, pixels;
} LumaSums;

VECTORISED(static, add_area, (const SmallPicture *picture, Area area, LumaSums *sums), (picture, area, sums)) {
    /* Whole rows make one long run, which suits vectors far better. */
    const int width = area.right - area.left, height = area.bottom - area.top;
    const int runs = width == PICTURE_WIDTH ? 1 : height, length = width == PICTURE_WIDTH ? width * height : width;
    const uint8_t *run = (const uint8_t *)picture + area.top * PICTURE_WIDTH + area.left;
    uint32_t sum = 0;
    int32_t squares = 0;
    for (int i = 0; i < runs; i++, run += PICTURE_WIDTH)
        for (int x = 0; x < length; x++) {
            const int16_t level = run[x];
            sum += level;
            squares += level * level;
        }
    sums->sum += sum;
    sums->squares += squares;
    sums->pixels += ss_area_pixels(area);
}

static Luminance luminance_of(LumaSums sums) {
    const FrameSums frame = {.luma_sum = sums.sum, .luma_squares = sums.squares};
    return ss_frame_luminance(&frame, (PictureSize){(int)sums.pixels, 1});
}

static Luminance area_luminance(const SmallPicture *picture, Area area) {
    LumaSums sums = {0};
    add_area(picture, area, &sums);
    return luminance_of(sums);
}

Luminance ss_picture_luminance(const SmallPicture *picture) {
    return area_luminance(picture, WHOLE_AREA);
}

/* Of an area without its upper corners and its bottom, where broadcasters put their marks. */
static Luminance unmarked_luminance(const SmallPicture *picture, Area area) {
    const int corner_width = (area.right - area.left) * 3 / 10, band = (area.bottom - area.top) / 4;
    LumaSums sums = {0};
    add_area(picture, (Area){area.left + corner_width, area.top, area.right - corner_width, area.top + band}, &sums);
    add_area(picture, (Area){area.left, area.top + band, area.right, area.bottom - band}, &sums);
    return luminance_of(sums);
}

/* Whether the pixels that stand out from a level are few enough to be marks, but not so faint as to be a dark scene. */
static bool has_marks(const SmallPicture *picture, Area area, int level) {
    int marks = 0, unlike = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            marks += abs(picture->luma[y][x] - level) > MARK_CONTRAST;
            unlike += abs(picture->luma[y][x] - level) > MARK_CONTRAST / 2;
        }
    return 100 * unlike <= MOST_MARKS * ss_area_pixels(area) && 2 * marks > unlike;
}

/* A few rows of plain contrast show that an area is far from dim, as nearly all are. */
static bool plainly_not_dim(const SmallPicture *picture, Area area) {
    enum { ROWS = 4 };
    const int height = area.bottom - area.top, top = area.top + (height - ROWS) / 2;
    if (height < 4 * ROWS)
        return false;
    const double deviation = area_luminance(picture, (Area){area.left, top, area.right, top + ROWS}).deviation;
    return deviation * deviation * ROWS > (DIM_CONTRAST + 1) * (DIM_CONTRAST + 1) * height;
}

Shade ss_area_shade(const SmallPicture *picture, Luminance whole, Area area) {
    if (!plainly_not_dim(picture, area)) {
        const Shade unmarked = ss_shade(unmarked_luminance(picture, area));
        if (unmarked.dim && has_marks(picture, area, unmarked.level / GRAY_LEVEL))
            return unmarked;
    }
    return ss_shade(ss_area_pixels(area) == ss_area_pixels(WHOLE_AREA) ? whole : area_luminance(picture, area));
}

/* Enlarging, by Catmull-Rom interpolation */

enum { TAPS = 4, WEIGHT_BITS = 6, PHASES = 64 };

typedef struct {
    int lines[TAPS];
    int16_t weights[TAPS];
} Taps;

/* The source lines of one enlarged line. The source reaches from `from` to `to`, in 1/PHASES of a line. */
static Taps taps_of(int line, int lines, int from, int to) {
    const int centre = from + (2 * line + 1) * (to - from) / (2 * lines) + PHASES / 2; /* plus one line */
    const int t = centre % PHASES, rest = PHASES - t, scale = 2 * PHASES * PHASES * PHASES >> WEIGHT_BITS;
    Taps taps = {.weights = {[0] = (int16_t)(-t * rest * rest / scale),
                             [2] = (int16_t)((t * (PHASES * PHASES + 4 * PHASES * t - 3 * t * t) + scale / 2) / scale),
                             [3] = (int16_t)(-t * t * rest / scale)}};
    taps.weights[1] = (int16_t)((1 << WEIGHT_BITS) - taps.weights[0] - taps.weights[2] - taps.weights[3]);
    /* Lines that the source covers by less than half are mostly border. */
    const int first = (from + PHASES / 2) / PHASES, last = ss_max((to - PHASES / 2) / PHASES, first + 1);
    for (int i = 0; i < TAPS; i++)
        taps.lines[i] = ss_clamp(centre / PHASES - 2 + i, first, ss_min(last, (to - 1) / PHASES));
    return taps;
}

SS_SHARED void enlarge_plane(const uint8_t *source, int width, int height, Area area, uint8_t *restrict enlarged) {
    const int unit = PHASES * width / PICTURE_WIDTH;
    Taps across[PICTURE_WIDTH];
    for (int x = 0; x < width; x++)
        across[x] = taps_of(x, width, area.left * unit, area.right * unit);

    int16_t widened[PICTURE_HEIGHT][PICTURE_WIDTH];
    const bool full_width = area.right - area.left == PICTURE_WIDTH;
    for (int y = area.top * unit / PHASES; y * PHASES < area.bottom * unit; y++) {
        const uint8_t *row = source + y * width;
        for (int x = 0; full_width && x < width; x++)
            widened[y][x] = (int16_t)(row[x] << WEIGHT_BITS);
        for (int x = 0; !full_width && x < width; x++) {
            int sum = 0;
            for (int i = 0; i < TAPS; i++)
                sum += across[x].weights[i] * row[across[x].lines[i]];
            widened[y][x] = (int16_t)sum;
        }
    }
    for (int y = 0; y < height; y++) {
        const Taps down = taps_of(y, height, area.top * unit, area.bottom * unit);
        for (int x = 0; x < width; x++) {
            int sum = 1 << (2 * WEIGHT_BITS - 1);
            for (int i = 0; i < TAPS; i++)
                sum += down.weights[i] * widened[down.lines[i]][x];
            enlarged[y * width + x] = (uint8_t)ss_clamp(sum >> 2 * WEIGHT_BITS, 0, 255);
        }
    }
}

VECTORISED(, ss_enlarge, (const SmallPicture *picture, Area area, SmallPicture *enlarged), (picture, area, enlarged)) {
    enlarge_plane((const uint8_t *)picture->luma, PICTURE_WIDTH, PICTURE_HEIGHT, area, (uint8_t *)enlarged->luma);
    for (int i = 0; i < 2; i++)
        enlarge_plane((const uint8_t *)picture->chroma[i], COARSE_WIDTH, COARSE_HEIGHT, area,
                      (uint8_t *)enlarged->chroma[i]);
}
