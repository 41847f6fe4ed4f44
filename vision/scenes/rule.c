#include "vision/scenes/rule.h"

#include "base/list.h"

#include <math.h>

enum {
    WIDEST = 16,     /* shots on each side of a place that are compared */
    BARS_WIDTH = 4,  /* likewise, for their bars */
    PACE_WIDTH = 10, /* likewise, for their lengths */
    FADE_WIDTH = 4,  /* a fade counts only without another among this many, since trailers fade at every shot */
};

/* How the shots before a place differ from those after it. Each member is a mean of distances. */
typedef struct {
    double across;  /* between all shots on different sides */
    double nearest; /* from each shot to the most similar one on the other side */
    double within;  /* between all shots on the same side */
} SideContrast;

static const struct {
    int width;
    SideContrast weights;
} COLOUR_WEIGHTS[] = {{1, {6.88, 0, 0}},
                      {2, {0.79, 2.82, -1.83}},
                      {4, {-1.30, 3.13, -4.04}},
                      {8, {-2.29, 4.10, -1.06}},
                      {WIDEST, {-4.25, 3.59, -3.27}}};
static const SideContrast BARS_WEIGHTS = {0.26, 2.99, -3.88};

/* A scene tends to end on a long shot, and slow cutting leaves fewer shots to a scene. Lengths are taken as logs. */
static const double LAST_LENGTH_WEIGHT = 0.74, FIRST_LENGTH_WEIGHT = 0.17, PACE_WEIGHT = 1.16, LONGEST_SECONDS = 60;
static const double FADE_WEIGHT = 1, BIAS = -4.05;

/* Two starts with more time between them than the first are never rivals. With less than the second they always are,
 * and otherwise if they are at most RIVAL_SHOTS apart. */
static const double FAR_SECONDS = 20, NEAR_SECONDS = 6, EARLIEST_SECONDS = 2;
enum { RIVAL_SHOTS = 2 };

/* The distances between the latest shots, in a ring that holds both sides of a place. */
typedef struct {
    float between[2 * WIDEST][2 * WIDEST];
} RecentDistances;

static float *distance(RecentDistances *distances, size_t a, size_t b) {
    return &distances->between[a % SS_COUNT(distances->between)][b % SS_COUNT(distances->between)];
}

static size_t first_within(size_t place, size_t width) {
    return place > width ? place - width : 0;
}

/* Bars that differ by 1.5% of the picture are the same, and by 6.5% wholly different. */
static double bars_distance(const SceneShot *a, const SceneShot *b) {
    return SS_CLAMP(20 * (fabs(a->top_bar - b->top_bar) + fabs(a->side_bar - b->side_bar) - 0.015), 0, 1);
}

static void add_distances(RecentDistances *colours, RecentDistances *bars, const SceneShot *shots, size_t newest) {
    for (size_t other = first_within(newest, 2 * WIDEST - 1); other <= newest; other++) {
        *distance(colours, newest, other) = *distance(colours, other, newest) =
            (float)ss_palette_distance(&shots[newest].palette, &shots[other].palette);
        *distance(bars, newest, other) = *distance(bars, other, newest) =
            (float)bars_distance(&shots[newest], &shots[other]);
    }
}

static SideContrast contrast_at(RecentDistances *distances, size_t place, size_t width, size_t count) {
    const size_t first = first_within(place, width), end = SS_MIN(place + width, count);
    const double before = (double)(place - first), after = (double)(end - place);
    SideContrast contrast = {0};
    for (size_t a = first; a < end; a++) {
        double nearest = INFINITY;
        for (size_t b = first; b < end; b++) {
            if ((a < place) == (b < place)) {
                contrast.within += *distance(distances, a, b);
                continue;
            }
            contrast.across += *distance(distances, a, b);
            nearest = fmin(nearest, *distance(distances, a, b));
        }
        contrast.nearest += nearest / (2 * (a < place ? before : after));
    }
    contrast.across /= 2 * before * after;
    contrast.within /= fmax(before * (before - 1) + after * (after - 1), 1);
    return contrast;
}

static double weighed(SideContrast contrast, SideContrast weights) {
    return contrast.across * weights.across + contrast.nearest * weights.nearest + contrast.within * weights.within;
}

static double log_length(const SceneShot *shot) {
    return log(fmin(shot->seconds, LONGEST_SECONDS) + 0.2);
}

static double pace_evidence(const SceneShot *shots, size_t place, size_t count) {
    const size_t first = first_within(place, PACE_WIDTH), end = SS_MIN(place + PACE_WIDTH, count);
    double usual = 0;
    for (size_t i = first; i < end; i++)
        usual += log_length(&shots[i]) / (double)(end - first);
    return PACE_WEIGHT * usual + LAST_LENGTH_WEIGHT * (log_length(&shots[place - 1]) - usual) +
           FIRST_LENGTH_WEIGHT * (log_length(&shots[place]) - usual);
}

static bool is_lone_fade(const SceneShot *shots, size_t place, size_t count) {
    for (size_t i = SS_MAX(first_within(place, FADE_WIDTH), 1); i < SS_MIN(place + FADE_WIDTH + 1, count); i++)
        if (shots[i].after_fade != (i == place))
            return false;
    return true;
}

static void find_strengths(SceneShot *shots, size_t count) {
    RecentDistances colours, bars;
    size_t known = 0;
    for (size_t place = 1; place < count; place++) {
        for (; known < SS_MIN(place + WIDEST, count); known++)
            add_distances(&colours, &bars, shots, known);
        double strength = BIAS + shots[place].evidence + pace_evidence(shots, place, count);
        for (size_t i = 0; i < SS_COUNT(COLOUR_WEIGHTS); i++)
            strength +=
                weighed(contrast_at(&colours, place, COLOUR_WEIGHTS[i].width, count), COLOUR_WEIGHTS[i].weights);
        strength += weighed(contrast_at(&bars, place, BARS_WIDTH, count), BARS_WEIGHTS);
        if (is_lone_fade(shots, place, count))
            strength += FADE_WEIGHT;
        shots[place].strength = strength;
    }
}

static bool are_rivals(const SceneShot *shots, size_t early, size_t late) {
    const double seconds = shots[late].start - shots[early].start;
    return seconds <= NEAR_SECONDS || (late - early <= RIVAL_SHOTS && seconds <= FAR_SECONDS);
}

/* One change of scene raises several places around it, of which only the strongest starts a scene. A place of
 * infinite strength always does. */
void ss_group_into_scenes(SceneShot *shots, size_t count) {
    if (!count)
        return;
    find_strengths(shots, count);
    shots[0].strength = INFINITY;
    shots[0].starts_scene = true;
    size_t last = 0;
    for (size_t place = 1; place < count; place++) {
        SceneShot *shot = &shots[place];
        shot->starts_scene = shot->strength == INFINITY;
        if (!shot->starts_scene && (shot->strength <= 0 || shot->start - shots[0].start <= EARLIEST_SECONDS))
            continue;
        if (last && are_rivals(shots, last, place)) {
            if (shot->strength > shots[last].strength)
                shots[last].starts_scene = false;
            else if (!shot->starts_scene)
                continue;
        }
        shot->starts_scene = true;
        last = place;
    }
}
