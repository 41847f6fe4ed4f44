#include "vision/tape/tape_frame.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int left, top, right, bottom;
} PictureArea;

/* A tape's edges hold head-switching noise and data lines, and a 4:3 picture may stand between black pillars. */
static const PictureArea INNER = {8, 4, 120, 68}, BETWEEN_PILLARS = {24, 12, 104, 60}, MIDDLE = {48, 20, 80, 52};

enum { NEUTRAL = 128, DARKEST_PICTURE = 30, LONGEST_RISE = 20, BLOCK = 4, ROUGHEST_GRAIN = 8 };

static int pixels_in(PictureArea part) {
    return (part.right - part.left) * (part.bottom - part.top);
}

/* The mean difference between `a`, read `down` rows lower, and `b`. */
static inline double difference(const TapePicture *a, const TapePicture *b, PictureArea part, int down) {
    int sum = 0;
    for (int y = part.top; y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++)
            sum += abs(a->luma[y + down][x] - b->luma[y][x]);
    return (double)sum / pixels_in(part);
}

/* Sums over blocks of pixels, in which noise cancels out. */
typedef struct {
    uint16_t sums[TAPE_WIDTH * TAPE_HEIGHT / (BLOCK * BLOCK)];
    int count, total;
} Blocks;

static inline void add_blocks(Blocks *blocks, const TapePicture *picture, PictureArea part) {
    for (int y = part.top; y < part.bottom; y += BLOCK) {
        uint16_t columns[TAPE_WIDTH] = {0};
        for (int row = y; row < y + BLOCK; row++)
            for (int x = part.left; x < part.right; x++)
                columns[x] += picture->luma[row][x];
        for (int x = part.left; x < part.right; x += BLOCK) {
            const uint16_t sum = (uint16_t)(columns[x] + columns[x + 1] + columns[x + 2] + columns[x + 3]);
            blocks->sums[blocks->count++] = sum;
            blocks->total += sum;
        }
    }
}

/* About the noise's standard deviation, if most of the picture is flat: the median step from a row to the next. */
static int grain_of(const TapePicture *picture) {
    enum { STEP = 4 };
    const PictureArea part = BETWEEN_PILLARS;
    int grain = 0;
    for (; grain < ROUGHEST_GRAIN; grain++) {
        int smooth = 0;
        for (int y = part.top; y < part.bottom; y += STEP)
            for (int x = part.left; x < part.right; x++)
                smooth += abs(picture->luma[y][x] - picture->luma[y + 1][x]) <= grain;
        if (2 * STEP * smooth > pixels_in(part))
            break;
    }
    return grain;
}

/* The share of pixels that are further than `distance` from `level`. */
static inline double share_beyond(const TapePicture *picture, PictureArea part, uint8_t level, uint8_t distance) {
    const uint8_t low = (uint8_t)SS_MAX(level - distance, 0), high = (uint8_t)SS_MIN(level + distance, 255);
    uint8_t columns[TAPE_WIDTH] = {0};
    for (int y = part.top; y < part.bottom; y++)
        for (int x = part.left; x < part.right; x++)
            columns[x] += (picture->luma[y][x] < low) | (picture->luma[y][x] > high);
    int count = 0;
    for (int x = part.left; x < part.right; x++)
        count += columns[x];
    return (double)count / pixels_in(part);
}

static uint8_t median_level(const TapePicture *picture, PictureArea part) {
    enum { STEP = 4 };
    uint16_t counts[256] = {0};
    for (int y = part.top; y < part.bottom; y += STEP)
        for (int x = part.left; x < part.right; x += STEP)
            counts[picture->luma[y][x]]++;
    int level = 0;
    for (int below = counts[0]; 2 * below * STEP * STEP < pixels_in(part);)
        below += counts[++level];
    return (uint8_t)level;
}

/* Yellow, cyan, green, magenta, red and blue stand in this order in SMPTE's bars and the EBU's. */
static bool crosses_bars(const TapePicture *picture, int row) {
    static const float HUES[][2] = {{-.987f, .160f}, {.320f, -.947f}, {-.621f, -.784f},
                                    {.621f, .784f},  {-.320f, .947f}, {.987f, -.160f}};
    enum { LEAST_SATURATION = 25, LEAST_CELLS = 2, WIDEST = 7 };
    size_t bar = 0;
    for (int x = 0, cells = 0, since = 0; x < COARSE_WIDTH && bar < SS_COUNT(HUES); x++) {
        const float u = (float)(picture->u[row][x] - NEUTRAL), v = (float)(picture->v[row][x] - NEUTRAL);
        const float along = u * HUES[bar][0] + v * HUES[bar][1];
        cells = along > LEAST_SATURATION && along * along > 0.85f * (u * u + v * v) ? cells + 1 : 0;
        if (cells == LEAST_CELLS) {
            bar++;
            cells = 0;
            since = 0;
        } else if (bar > 0) {
            since++;
            if (since > WIDEST)
                return false;
        }
    }
    return bar == SS_COUNT(HUES);
}

/* A station's name may cover some of the rows. */
static bool is_bars(const TapePicture *picture) {
    int rows = 0;
    for (int row = 1; row < 12; row += 2)
        rows += crosses_bars(picture, row);
    return rows >= 3;
}

static double share_of_colour(const TapePicture *picture, int least_u, int most_u, int least_v, int most_v) {
    int count = 0, all = 0;
    for (int y = 3; y < COARSE_HEIGHT - 3; y++)
        for (int x = 6; x < COARSE_WIDTH - 6; x++, all++)
            count += (picture->u[y][x] >= least_u) & (picture->u[y][x] <= most_u) & (picture->v[y][x] >= least_v) &
                     (picture->v[y][x] <= most_v);
    return (double)count / all;
}

/* Noise differs as much from the row beside it as from rows far off, and as from the frame before. */
static bool is_snow(const TapePicture *picture, const TapePicture *before, uint8_t level) {
    const double change = difference(picture, before, BETWEEN_PILLARS, 0);
    if (level < DARKEST_PICTURE || change < 2.5)
        return false;
    const double near = difference(picture, picture, BETWEEN_PILLARS, 1);
    return near > 2.5 && change > 0.7 * near && difference(picture, picture, BETWEEN_PILLARS, 11) < 1.45 * near &&
           share_beyond(picture, BETWEEN_PILLARS, level, (uint8_t)fmin(2.5 * near, 255)) < 0.1 &&
           share_of_colour(picture, 108, 148, 108, 148) > 0.9;
}

/* Lines of text are rows full of strokes between rows with none. In scenery, a row is as busy as the next. */
static double row_contrast(const TapePicture *picture) {
    int total = 0, changes = 0;
    for (int y = INNER.top, above = 0; y < INNER.bottom; y++) {
        int strokes = 0;
        for (int x = BETWEEN_PILLARS.left; x < BETWEEN_PILLARS.right; x++)
            strokes += SS_MAX(abs(picture->luma[y][x] - picture->luma[y][x + 1]) - 3, 0);
        if (y > INNER.top)
            changes += abs(strokes - above);
        total += strokes;
        above = strokes;
    }
    return changes / (total + 200.0);
}

TapeLook ss_tape_look(const TapePicture *picture, const TapePicture *before) {
    if (is_bars(picture))
        return LOOK_BARS;
    const uint8_t level = median_level(picture, BETWEEN_PILLARS);
    if (is_snow(picture, before, level))
        return LOOK_SNOW;
    const int grain = grain_of(picture);
    const uint8_t flat = (uint8_t)SS_MAX(5, 3 * grain + 1), stark = (uint8_t)SS_MAX(12, 5 * grain);
    const double uneven = share_beyond(picture, BETWEEN_PILLARS, level, flat);
    if (uneven > 0.6)
        return LOOK_PICTURE;
    /* A recorder writes PLAY or a counter into a corner of its blue. */
    if (uneven < 0.03 && level < 110 && share_of_colour(picture, 175, 255, 80, 135) > 0.97 &&
        share_beyond(picture, MIDDLE, level, stark) < 0.005)
        return LOOK_BLUE;
    const double ink = share_beyond(picture, INNER, level, stark);
    const int tint = SS_MAX(5, 2 * grain);
    if (level <= DARKEST_PICTURE + 6 && uneven < 0.01 + 0.005 * grain && ink < 0.001 &&
        share_of_colour(picture, NEUTRAL - tint, NEUTRAL + tint, NEUTRAL - tint, NEUTRAL + tint) > 0.9)
        return LOOK_BLACK;
    return ink > 0.005 && ink < 0.6 && row_contrast(picture) > 0.27 ? LOOK_TEXT : LOOK_PICTURE;
}

bool ss_tape_plain(const TapePicture *picture) {
    enum { TINT = 10 };
    int u = 0, v = 0;
    for (int x = COARSE_WIDTH / 4; x < COARSE_WIDTH * 3 / 4; x++) {
        u += picture->u[4][x];
        v += picture->v[4][x];
    }
    u /= COARSE_WIDTH / 2;
    v /= COARSE_WIDTH / 2;
    return share_of_colour(picture, u - TINT, u + TINT, v - TINT, v + TINT) > 0.85;
}

/* Noise is spread evenly and cancels out within blocks. Motion gathers along edges, and a change of light adds up. */
bool ss_tape_same(const TapePicture *a, const TapePicture *b) {
    const double noise = difference(a, b, INNER, 0);
    if (noise > ROUGHEST_GRAIN)
        return false;
    const int limit = 7 + (int)(4 * noise);
    int changed = 0;
    for (int y = INNER.top; y < INNER.bottom; y++)
        for (int x = INNER.left; x < INNER.right; x++)
            changed += abs(a->luma[y][x] - b->luma[y][x]) > limit;
    if (changed > 2 + noise)
        return false;
    Blocks ours = {0}, theirs = {0};
    add_blocks(&ours, a, INNER);
    add_blocks(&theirs, b, INNER);
    int sum = 0, most = 0;
    for (int i = 0; i < ours.count; i++) {
        sum += abs(ours.sums[i] - theirs.sums[i]);
        most = SS_MAX(most, abs(ours.sums[i] - theirs.sums[i]));
    }
    return sum < (0.7 + 0.4 * noise) * pixels_in(INNER) && most < (4 + 2 * noise) * BLOCK * BLOCK;
}

/* Finds vertical strokes, of which text is full. */
static void find_strokes(const TapePicture *picture, TapePicture *strokes) {
    for (int y = 1; y < TAPE_HEIGHT - 1; y++)
        for (int x = INNER.left; x < INNER.right; x++) {
            const uint8_t *above = &picture->luma[y - 1][x], *here = &picture->luma[y][x],
                          *below = &picture->luma[y + 1][x];
            const int step = above[-1] - above[1] + 2 * (here[-1] - here[1]) + below[-1] - below[1];
            strokes->luma[y][x] = (uint8_t)SS_MAX(abs(step) / 4 - 2, 0);
        }
}

/* Leaves only the strokes that came or went. */
static void drop_backdrop(TapePicture *before, TapePicture *after) {
    enum { NOISE = 4 };
    for (int y = 1; y < TAPE_HEIGHT - 1; y++)
        for (int x = INNER.left; x < INNER.right; x++) {
            const int gone = before->luma[y][x] - after->luma[y][x];
            before->luma[y][x] = (uint8_t)SS_MAX(gone - NOISE, 0);
            after->luma[y][x] = (uint8_t)SS_MAX(-gone - NOISE, 0);
        }
}

/* The upward shift, in rows, that leaves the least difference. It is 0 unless that difference is less than `share` of
 * the difference without a shift. */
static int best_rise(const TapePicture *before, const TapePicture *after, double share) {
    const PictureArea part = {INNER.left, 8, INNER.right, TAPE_HEIGHT - 6 - LONGEST_RISE};
    const double unmoved = difference(before, after, part, 0);
    if (unmoved <= 0.1)
        return 0;
    double least = share * unmoved;
    int rise = 0;
    for (int rows = 1; rows <= LONGEST_RISE; rows++) {
        const double remaining = difference(before, after, part, rows);
        if (remaining < least) {
            least = remaining;
            rise = rows;
        }
    }
    return rise;
}

int ss_tape_rise(const TapePicture *earlier, const TapePicture *later) {
    if (row_contrast(later) < 0.33)
        return 0;
    TapePicture before, after;
    find_strokes(earlier, &before);
    find_strokes(later, &after);
    const int rise = best_rise(&before, &after, 0.62);
    if (rise)
        return rise;
    drop_backdrop(&before, &after);
    const int over_backdrop = best_rise(&before, &after, 0.5);
    return over_backdrop > 2 ? over_backdrop : 0; /* a caption that trembles gives less */
}

/* Old film flickers, so the two are first brought to one brightness. */
static double change_of_shape(const Blocks *a, const Blocks *b) {
    const float gain = SS_CLAMP(sqrtf((float)(b->total + 1) / (float)(a->total + 1)), 0.7f, 1.4f), loss = 1 / gain;
    int sum = 0;
    for (int i = 0; i < a->count; i++)
        sum += abs((int)(gain * (float)a->sums[i] - loss * (float)b->sums[i]));
    return (double)sum / (a->count * BLOCK * BLOCK);
}

double ss_tape_middle_change(const TapePicture *a, const TapePicture *b) {
    Blocks ours = {0}, theirs = {0};
    add_blocks(&ours, a, MIDDLE);
    add_blocks(&theirs, b, MIDDLE);
    return change_of_shape(&ours, &theirs);
}

double ss_tape_surround_change(const TapePicture *a, const TapePicture *b) {
    static const PictureArea SIDES[] = {{8, 4, 40, 68}, {88, 4, 120, 68}};
    Blocks ours = {0}, theirs = {0};
    for (size_t i = 0; i < SS_COUNT(SIDES); i++) {
        add_blocks(&ours, a, SIDES[i]);
        add_blocks(&theirs, b, SIDES[i]);
    }
    return change_of_shape(&ours, &theirs);
}
