#include "classifier/networks/inputs.h"

#include "classifier/networks/local_inputs.h"
#include "compute/blocks.h"
#include "compute/vectors.h"

#include <assert.h>

static const float THUMB_PIXELS = THUMB_WIDTH * THUMB_HEIGHT;

/* What a frame's thumbnail shows, in gray levels. */
typedef struct {
    float mean, deviation, detail;
} Tone;

/* Of a positive number, to a millionth. Unlike the C library's, it fills vectors and is the same everywhere. */
SS_SHARED float logarithm(float value) {
    union {
        float real;
        int32_t bits;
    } number = {value};
    const int32_t exponent = (number.bits - 0x3f3504f3) >> 23; /* leaves a number within a factor of root 2 of 1 */
    number.bits -= exponent * (1 << 23);
    const float ratio = (number.real - 1) / (number.real + 1), square = ratio * ratio;
    return (float)exponent * (float)M_LN2 + ratio * (2 + square * (2.f / 3 + square * (2.f / 5 + square * (2.f / 7))));
}

SS_SHARED void put_dip(InputWriter *out, float middle, float ends) {
    ss_put_as(out, logarithm(middle / ends) * 50, true, 1, 0);
}

VECTORISED(static, take_logarithms, (float *restrict values, const int *restrict logged), (values, logged)) {
    for (int i = 0; i < INPUT_COUNT; i++) {
        const float size = fabsf(values[i]), scaled = logarithm(1 + size), chosen = logged[i] ? scaled : size;
        values[i] = copysignf(SS_MIN(chosen, 15.9f), values[i]);
    }
}

static Tone tone(const Row *row) {
    const double mean = row->frame.thumb_sum / (double)THUMB_PIXELS;
    const double variance = (double)row->frame.thumb_squares / THUMB_PIXELS - mean * mean;
    return (Tone){(float)mean, (float)sqrt(SS_MAX(variance, 0)),
                  sqrtf((float)row->frame.detail_squares / THUMB_PIXELS) / 4};
}

SS_SHARED void put_frame(InputWriter *out, const Row *row) {
    const Tone own = tone(row);
    const float pixels = 4 * THUMB_PIXELS;
    out->kind.group = MEASURE_LEVELS;
    ss_put_log(out, own.mean - 16, 2);
    ss_put_log(out, 235 - own.mean, 4);
    ss_put_log(out, own.deviation, 0.5f);
    ss_put_log(out, own.detail, 0.2f);
    ss_put(out, (float)row->frame.dark / pixels);
    ss_put(out, (float)row->frame.bright / pixels);
    ss_put_log(out, (float)row->frame.saturation / (2 * COARSE_PIXELS), 0.5f);
    ss_put_log(out, (float)row->frame.points, 40);
    out->kind.group = MEASURE_MATCHING;
    out->kind.behind = true;
    ss_put_log(out, (float)row->pairs[0].match[0].activity / THUMB_PIXELS, 10);
}

SS_SHARED void put_matches(InputWriter *out, const MatchSums *fine, const MatchSums *coarse) {
    const float activity = (float)fine->activity + THUMB_PIXELS,
                coarse_activity = (float)coarse->activity + COARSE_PIXELS;
    out->kind.group = MEASURE_MATCHING;
    ss_put_log(out, (float)fine->best / activity, 0.1f);
    ss_put_log(out, (float)fine->unshifted / activity, 0.1f);
    ss_put_log(out, (float)fine->luma / THUMB_PIXELS, 0.3f);
    for (int grade = 0; grade < MATCH_GRADES; grade++)
        ss_put(out, ((float)fine->graded[grade] + THUMB_PIXELS) / activity);
    ss_put_log(out, (float)fine->motion / activity, 0.5f);
    ss_put_log(out, (float)fine->roughness / activity, 0.5f);
    ss_put(out, (float)coarse->best / coarse_activity);
    ss_put(out, ((float)coarse->graded[1] + COARSE_PIXELS) / coarse_activity);
    ss_put(out, ((float)coarse->graded[2] + COARSE_PIXELS) / coarse_activity);
    ss_put_log(out, (float)coarse->motion / coarse_activity, 0.5f);
    ss_put_log(out, (float)coarse->roughness / coarse_activity, 0.5f);
}

/* One less the correlation, from two deviations and the mean square of the difference. */
static float decorrelation(float a, float b, float difference_squared, float floor) {
    return (difference_squared - (a - b) * (a - b)) / (2 * a * b + floor);
}

SS_SHARED void put_pair(InputWriter *out, const PairSums *sums, Tone a, Tone b, Likeness likeness) {
    out->kind.group = MEASURE_CBM;
    ss_put_log(out, (float)(1 - likeness.cbm), 0.01f);
    out->kind.group = MEASURE_LBM;
    ss_put_log(out, (float)(1 - likeness.lbm), 0.001f);

    const float brightening = b.mean - a.mean, luma = (float)sums->luma + 100;
    const float spread = (float)sums->luma_blend.ends / THUMB_PIXELS - brightening * brightening;
    out->kind.group = MEASURE_PIXELS;
    ss_put_log(out, (float)sums->luma / THUMB_PIXELS, 0.3f);
    ss_put_log(out, decorrelation(a.deviation, b.deviation, spread, 1), 0.01f);
    ss_put_log(out, decorrelation(a.detail, b.detail, (float)sums->detail_blend.ends / THUMB_PIXELS / 16, 0.2f), 0.03f);
    ss_put_log(out, (float)sums->worst_column * THUMB_WIDTH / luma, 1);
    ss_put_log(out, (float)sums->worst_row * THUMB_HEIGHT / luma, 1);
    ss_put(out, (float)sums->changed_blocks / BLOCKS);

    out->kind.group = MEASURE_COLOUR;
    ss_put_log(out, (float)sums->chroma / (2 * COARSE_PIXELS), 0.15f);
    ss_put_log(out, (float)sums->cell_luma / (8 * COARSE_PIXELS), 0.03f);
    ss_put_log(out, (float)sums->cell_chroma / (16 * COARSE_PIXELS), 0.02f);
    ss_put_log(out, (float)sums->whole_chroma / (16 * COARSE_PIXELS), 0.01f);

    out->kind.group = MEASURE_LEVELS;
    ss_put_change(out, brightening, 0.5f);
    ss_put_change(out, logarithm((b.deviation + 0.5f) / (a.deviation + 0.5f)), 0.02f);
    ss_put_change(out, logarithm((b.detail + 0.2f) / (a.detail + 0.2f)), 0.02f);
    put_matches(out, &sums->match[0], &sums->match[1]);
}

/* The share of b in the blend that best fits m, and what that blend leaves unexplained. */
SS_SHARED void put_fit(InputWriter *out, BlendSums sums, float floor) {
    const double ends = (double)sums.ends + floor, cross = (double)sums.cross + floor / 2, share = cross / ends;
    ss_put_as(out, (float)SS_CLAMP(share, -0.5, 1.5), false, -1, 1);
    ss_put_log(out, SS_MIN((float)(((double)sums.middle + floor / 2 - share * cross) / ends), 4), 0.02f);
}

SS_SHARED void put_blend(InputWriter *out, const PairSums *sums, Tone a, Tone m, Tone b) {
    const float luma = (float)sums->luma + 200;
    out->kind.group = MEASURE_BLEND;
    put_fit(out, sums->luma_blend, THUMB_PIXELS / 8);
    put_fit(out, sums->detail_blend, THUMB_PIXELS);
    ss_put_log(out, SS_MIN((float)sums->nearer_end / luma, 3), 0.1f);
    ss_put_log(out, SS_MIN((float)sums->outside / luma, 6), 0.05f);
    for (int grade = 0; grade < BLEND_GRADES; grade++)
        ss_put(out, (float)sums->blended_blocks[grade] / (float)(sums->changed_blocks + 2));
    put_dip(out, 2 * m.detail + 0.4f, a.detail + b.detail + 0.4f);
    put_dip(out, 2 * m.deviation + 1, a.deviation + b.deviation + 1);
}

SS_SHARED float mismatch(uint32_t best, uint32_t activity) {
    return (float)best / ((float)activity + THUMB_PIXELS / 2);
}

SS_SHARED void put_regions(InputWriter *out, const RegionSums *sums, const MatchSums *all) {
    float least = 1e9f, most = 0;
    for (int region = REGION_LEFT; region <= REGION_TOP; region++) {
        const float half = mismatch(sums->best[region], sums->activity[region]);
        const float other = mismatch(all->best - sums->best[region], all->activity - sums->activity[region]);
        least = SS_MIN(least, SS_MIN(half, other));
        most = SS_MAX(most, SS_MAX(half, other));
    }
    const float share = 1 / ((float)all->activity + THUMB_PIXELS);
    out->kind.group = MEASURE_REGIONS;
    ss_put_log(out, mismatch(sums->best[REGION_CENTRE], sums->activity[REGION_CENTRE]), 0.1f);
    ss_put_log(out, least, 0.1f);
    ss_put_log(out, most, 0.1f);
    ss_put_log(out, (float)sums->still * share, 0.1f);
    ss_put_log(out, (float)SS_MIN(sums->gained, sums->lost) * share, 0.01f);
    ss_put_change(out, ((float)sums->gained - (float)sums->lost) * share, 0.01f);
    ss_put_log(out, (float)abs(sums->drift[0]) * share, 0.2f);
    ss_put_log(out, (float)abs(sums->drift[1]) * share, 0.2f);
}

SS_SHARED void put_all(InputWriter *out, const Rows *rows, int64_t frame) {
    const PairSums *pairs[MAX_DISTANCES];
    put_frame(out, ss_row(rows, frame));
    for (int pair = 0; pair < MAX_DISTANCES; pair++) {
        const int distance = rows->profile->distances[pair];
        const int64_t later = ss_rows_clamp(rows, frame + distance / 2);
        const Tone a = tone(ss_row(rows, later - distance)), b = tone(ss_row(rows, later));
        pairs[pair] = &ss_row(rows, later)->pairs[pair];
        out->kind.behind = distance == 1;
        put_pair(out, pairs[pair], a, b, ss_likeness(rows, later, pair));
        if (distance > 1)
            put_blend(out, pairs[pair], a, tone(ss_row(rows, later - distance / 2)), b);
    }
    for (int pair = 0; pair < MAX_DISTANCES; pair++) {
        out->kind.behind = pair == 0;
        put_regions(out, &pairs[pair]->regions, &pairs[pair]->match[0]);
    }
    /* All the usual rates look alike, so that a rate cannot stand for a kind of video. */
    out->kind = (InputKind){MEASURE_TIME, .behind = true};
    ss_put_log(out, (float)SS_MIN(ss_row(rows, frame)->frame.milliseconds, 10000) - 50, 50);
    ss_put_local_inputs(out, rows, frame);
    assert(out->count == INPUT_COUNT);
}

void ss_inputs(const Rows *rows, int64_t frame, float inputs[INPUT_COUNT]) {
    InputWriter out = {inputs};
    put_all(&out, rows, frame);
    take_logarithms(inputs, out.logged);
}

void ss_input_kinds(InputKind kinds[INPUT_COUNT]) {
    static Rows blank; /* too large for a stack */
    float inputs[INPUT_COUNT];
    blank.profile = ss_profile(SHOTSEG_PROFILE_DEFAULT);
    blank.count = 1;
    put_all(&(InputWriter){inputs, .kinds = kinds}, &blank, 0);
}

const char *ss_measure_group_name(MeasureGroup group) {
    static const char *const names[MEASURE_GROUPS] = {"levels", "CBM",     "LBM",  "pixels", "colour", "matching",
                                                      "blend",  "regions", "time", "rises",  "sweeps"};
    return names[group];
}
