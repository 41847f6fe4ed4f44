#include "classifier/second_look.h"

#include "compute/arithmetic.h"
#include "compute/vectors.h"
#include "omp/pattern.h"

#include <string.h>

enum { PIXELS = THUMB_WIDTH * THUMB_HEIGHT };
enum { PIXEL_NOISE = 4 }; /* gray levels */

/* Correlations of two pictures' patterns. Across real transitions they stay below these, as measured on labelled
 * video, except at jump cuts, which leave most pixels as they were. */
static const double SAME_AT_CUT = 0.75, SAME_AROUND_CUT = 0.6, SAME_AT_MIX = 0.75;
static const double SAME_WHEN_MOVED = 0.65, GAIN_BY_MOVING = 0.35;

/* In seconds: how long a slide stands still before it is turned, and after. */
static const double SHORTEST_READING = 0.5;
/* New text changes its pixels by a third of their ink or more. A keyframe that sharpens the old text changes less. */
static const double LEAST_NEW_INK = 0.3;

enum {
    RELIT_PIXELS = PIXELS * 8 / 10, /* that new light changes, at least */
    PAPER_PIXELS = PIXELS * 6 / 10, /* of a slide that are its plain background, at least */
    TEXT_PIXELS = 12,               /* that new text changes, at least */
    TEXT_WIDTH = THUMB_WIDTH / 6,   /* wider than a clock or a pointer */
    SUBTITLE_ROW = THUMB_HEIGHT * 7 / 10
};

static const HalfPicture *picture_at(const SecondLook *look, int64_t step) {
    return &look->pictures[SS_CLAMP(step, 0, look->count - 1) % KEPT_PICTURES];
}

void ss_second_look_add(SecondLook *look, const HalfPicture *picture, bool new_view) {
    const HalfPicture *before = look->count && !new_view ? picture_at(look, look->count - 1) : picture;
    const uint8_t *a = (const uint8_t *)before, *b = (const uint8_t *)picture;
    uint16_t changed = 0;
#pragma omp simd reduction(+ : changed)
    for (int i = 0; i < PIXELS; i++)
        changed += (uint8_t)(SS_MAX(a[i], b[i]) - SS_MIN(a[i], b[i])) > PIXEL_NOISE;
    look->pictures[look->count % KEPT_PICTURES] = *picture;
    look->changed[look->count++ % KEPT_PICTURES] = changed;
}

/* The level that most of a slide or a title card has. It is 0 for any other picture. */
static int paper_level(const HalfPicture *picture) {
    int counts[256] = {0};
    for (int y = 0; y < THUMB_HEIGHT; y++)
        for (int x = 0; x < THUMB_WIDTH; x++)
            counts[picture->luma[y][x]]++;
    for (int level = 1; level < 255; level++)
        if (counts[level - 1] + counts[level] + counts[level + 1] >= PAPER_PIXELS)
            return level + (counts[level + 1] > counts[level]);
    return 0;
}

static bool is_page(const HalfPicture *picture) {
    return paper_level(picture) > 0;
}

/* One picture or two */

static Pattern pattern_of(const HalfPicture *picture) {
    Pattern pattern;
    ss_omp_pattern((const uint8_t *)picture->luma, &pattern);
    return pattern;
}

typedef struct {
    int aa, bb, ab;
} PatternProducts;

VECTORISED(static, multiply, (const Pattern *a, const Pattern *b, int dx, int dy, PatternProducts *sums),
           (a, b, dx, dy, sums)) {
    int aa = 0, bb = 0, ab = 0;
    for (int y = ss_max(dy, 0); y < THUMB_HEIGHT + ss_min(dy, 0); y++) {
        const int16_t *row_a = a->values[y], *row_b = b->values[y - dy];
        for (int x = ss_max(dx, 0); x < THUMB_WIDTH + ss_min(dx, 0); x++) {
            aa += row_a[x] * row_a[x];
            bb += row_b[x - dx] * row_b[x - dx];
            ab += row_a[x] * row_b[x - dx];
        }
    }
    *sums = (PatternProducts){aa, bb, ab};
}

/* Where the two overlap once `b` is moved by dx and dy. It is 0 if either has next to no detail there. */
static double correlation(const Pattern *a, const Pattern *b, int dx, int dy) {
    PatternProducts sums;
    multiply(a, b, dx, dy, &sums);
    return ss_min(sums.aa, sums.bb) < 64 * PIXELS ? 0 : sums.ab / sqrt((double)sums.aa * sums.bb);
}

static double correlation_between(const SecondLook *look, int64_t earlier, int64_t later) {
    const Pattern a = pattern_of(picture_at(look, earlier)), b = pattern_of(picture_at(look, later));
    return correlation(&a, &b, 0, 0);
}

/* The best correlation with the picture moved up, down, left or right, by up to half its size. */
static double correlation_when_moved(const Pattern *a, const Pattern *b) {
    double best = 0;
    for (int dy = -THUMB_HEIGHT / 2; dy <= THUMB_HEIGHT / 2; dy++)
        best = fmax(best, correlation(a, b, 0, dy));
    for (int dx = -THUMB_WIDTH / 2; dx <= THUMB_WIDTH / 2; dx++)
        best = fmax(best, correlation(a, b, dx, 0));
    return best;
}

static bool cut_shows_one_picture(const SecondLook *look, int64_t step) {
    const Pattern before = pattern_of(picture_at(look, step - 1)), after = pattern_of(picture_at(look, step));
    const double in_place = correlation(&before, &after, 0, 0);
    if (in_place < SAME_AT_CUT)
        return correlation_when_moved(&before, &after) >= fmax(SAME_WHEN_MOVED, in_place + GAIN_BY_MOVING);
    /* A blended frame is like both of its neighbours, so a cut must show in the steps further out too. */
    return look->changed[step % KEPT_PICTURES] >= RELIT_PIXELS &&
           correlation_between(look, step - 2, step + 1) >= SAME_AROUND_CUT;
}

bool ss_shows_one_picture(const SecondLook *look, const Candidate *candidate) {
    if (!look->count || candidate->start - 2 < look->count - KEPT_PICTURES)
        return false;
    /* A fade or an effect is plain to see even if the same picture comes back. */
    if (candidate->type == SHOTSEG_FADE || candidate->type == SHOTSEG_OTHER)
        return false;
    /* Slides of one design are alike in any place, and are still two. */
    if (is_page(picture_at(look, candidate->end)))
        return false;
    if (candidate->type == SHOTSEG_CUT)
        return cut_shows_one_picture(look, candidate->start);
    return correlation_between(look, candidate->start - 1, candidate->end) >= SAME_AT_MIX;
}

/* Slides */

typedef struct {
    int left, top, right, bottom; /* the ends are exclusive */
    int lighter, darker;          /* pixels */
    int amount, ink; /* in gray levels: how far those pixels changed, and how far from the paper they lie */
} PageChange;

static PageChange page_change(const HalfPicture *before, const HalfPicture *after) {
    const int paper = paper_level(after);
    PageChange change = {THUMB_WIDTH, THUMB_HEIGHT};
    for (int y = 0; y < THUMB_HEIGHT; y++)
        for (int x = 0; x < THUMB_WIDTH; x++) {
            const int difference = after->luma[y][x] - before->luma[y][x];
            if (abs(difference) <= PIXEL_NOISE)
                continue;
            change.left = ss_min(change.left, x);
            change.top = ss_min(change.top, y);
            change.right = ss_max(change.right, x + 1);
            change.bottom = ss_max(change.bottom, y + 1);
            change.lighter += difference > 0;
            change.darker += difference < 0;
            change.amount += abs(difference);
            change.ink += ss_max(abs(before->luma[y][x] - paper), abs(after->luma[y][x] - paper));
        }
    return change;
}

/* Within the part that changed, with `before` moved down by `dy`. */
static int difference_within(const HalfPicture *before, const HalfPicture *after, PageChange change, int dy) {
    int sum = 0;
    for (int y = change.top; y < change.bottom; y++)
        for (int x = change.left; x < change.right; x++)
            sum += abs(after->luma[y][x] - before->luma[ss_clamp(y - dy, 0, THUMB_HEIGHT - 1)][x]);
    return sum;
}

/* Whether the old page, moved, explains the new one far better than it does in place, and than empty paper does. */
static bool scrolls(const HalfPicture *before, const HalfPicture *after, PageChange change) {
    HalfPicture paper;
    memset(&paper, paper_level(after), sizeof paper);
    const int unexplained =
        ss_min(difference_within(before, after, change, 0), difference_within(&paper, after, change, 0));
    for (int dy = -THUMB_HEIGHT / 2; dy <= THUMB_HEIGHT / 2; dy++)
        if (3 * difference_within(before, after, change, dy) < 2 * unexplained)
            return true;
    return false;
}

/* Whether next to nothing changes for long enough on one side of a step. `direction` is -1 or 1. */
static bool stands_still(const SecondLook *look, const Track *track, int64_t step, int direction) {
    enum { REACH = 24 }; /* steps, which at the fastest pace is that long */
    for (int64_t other = step + direction; llabs(other - step) < REACH; other += direction) {
        if (other < 0 || other > look->count)
            return false;
        if (fabs(ss_step_seconds(track, step, other)) >= SHORTEST_READING)
            return true;
        if (other == look->count || 8 * look->changed[other % KEPT_PICTURES] > look->changed[step % KEPT_PICTURES])
            return false;
    }
    return true;
}

bool ss_turns_page(const SecondLook *look, const Track *track, int64_t step) {
    if (step >= look->count || look->changed[step % KEPT_PICTURES] < TEXT_PIXELS)
        return false;
    if (!stands_still(look, track, step, -1) || !stands_still(look, track, step, 1))
        return false;
    const HalfPicture *before = picture_at(look, step - 1), *after = picture_at(look, step);
    if (!is_page(before) || !is_page(after))
        return false;
    const PageChange change = page_change(before, after);
    /* Ink must both go and come. A line that is only added belongs to the same slide. */
    const bool replaced = 6 * ss_min(change.lighter, change.darker) >= change.lighter + change.darker;
    if (!replaced || change.amount < LEAST_NEW_INK * change.ink)
        return false;
    return change.right - change.left >= TEXT_WIDTH && change.top < SUBTITLE_ROW && !scrolls(before, after, change);
}
