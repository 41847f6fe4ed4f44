#include "tools/training/sampling.h"
#include "compute/vectors.h"

/* Of the stretches: those of real video as it was edited, those at a false alarm, and those played backwards. */
static const float REAL_SHARE = 0.25f, MINED_SHARE = 0.05f, BACKWARDS_SHARE = 0.35f;
/* Hiding some inputs, or now and then a whole group, and jittering the rest, keeps the networks from leaning on quirks.
 */
static const float INPUT_DROPOUT = 0.1f, GROUP_DROPOUT = 0.05f, JITTER = 0.15f;

InputSummary ss_summarise_inputs(const GPtrArray *examples) {
    InputSummary summary;
    ss_input_kinds(summary.kinds);
    double sums[INPUT_COUNT] = {0}, squares[INPUT_COUNT] = {0}, count = 0;
    for (size_t e = 0; e < examples->len; e++) {
        const Example *example = examples->pdata[e];
        for (size_t frame = 0; frame < (size_t)example->frames; frame += 17, count++)
            for (int i = 0; i < INPUT_COUNT; i++) {
                const double value = (float)example->inputs[frame * INPUT_COUNT + i] * INPUT_UNIT;
                sums[i] += value;
                squares[i] += value * value;
            }
    }
    for (int i = 0; i < INPUT_COUNT; i++) {
        summary.mean[i] = (float)(sums[i] / count);
        summary.scale[i] = (float)(1 / sqrt(squares[i] / count - sums[i] * sums[i] / count / count + 1e-3));
    }
    return summary;
}

/* A long video is drawn more often, but not quite in proportion. */
static double weight_of(const Example *example) {
    return example->footage ? example->footage->weight * example->frames / sqrt(1 + example->frames / 2000.) : 1;
}

void ss_sampling_open(Sampling *sampling, const GPtrArray *examples) {
    *sampling = (Sampling){examples, ss_summarise_inputs(examples), g_new(double, examples->len),
                           g_array_new(FALSE, FALSE, sizeof(Moment)), g_array_new(FALSE, FALSE, sizeof(Moment))};
    double totals[2] = {0}, frames[2] = {0}, reach = 0;
    for (size_t i = 0; i < examples->len; i++) {
        const Example *example = examples->pdata[i];
        totals[example->footage != NULL] += weight_of(example);
        frames[example->footage != NULL] += example->frames;
    }
    /* A few real frames among many drawn ones would soon be learnt by heart. */
    const double real = frames[0] > 0 ? MIN(REAL_SHARE, 2 * frames[1] / frames[0]) : 1;
    for (size_t i = 0; i < examples->len; i++) {
        const Example *example = examples->pdata[i];
        sampling->reach[i] = reach +=
            (example->footage ? real / totals[1] : (1 - real) / totals[0]) * weight_of(example);
    }
}

void ss_sampling_close(Sampling *sampling) {
    g_free(sampling->reach);
    g_array_unref(sampling->mined);
    g_array_unref(sampling->mining);
}

static Moment random_moment(const Sampling *sampling, Random *random) {
    const double draw = ss_uniform(random, 0, 1);
    size_t low = 0;
    for (size_t high = sampling->examples->len - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sampling->reach[middle] < draw)
            low = middle + 1;
        else
            high = middle;
    }
    const Example *example = sampling->examples->pdata[low];
    return (Moment){example, ss_between(random, 0, example->frames - 1)};
}

VECTORISED(static, load,
           (const InputSummary *summary, SampledStretch stretch, Random random, int width, int count, Pass *pass),
           (summary, stretch, random, width, count, pass)) {
    bool hidden[MEASURE_GROUPS];
    for (int group = 0; group < MEASURE_GROUPS; group++)
        hidden[group] = ss_chance(&random, GROUP_DROPOUT) && group != MEASURE_TIME;
    float own[INPUT_COUNT], next[INPUT_COUNT], offset[INPUT_COUNT], noise[EDIT_FRAMES + INPUT_COUNT];
    for (int i = 0; i < count; i++) {
        const InputKind kind = stretch.backwards ? summary->kinds[i] : (InputKind){summary->kinds[i].group, 1};
        const float factor =
            ss_chance(&random, INPUT_DROPOUT) || hidden[kind.group] ? 0 : summary->scale[i] / (1 - INPUT_DROPOUT);
        own[i] = kind.behind ? 0 : factor * kind.sign * INPUT_UNIT;
        next[i] = kind.behind ? factor * kind.sign * INPUT_UNIT : 0;
        offset[i] = ss_uniform(&random, -JITTER, JITTER) + factor * (kind.offset - summary->mean[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(noise); i++)
        noise[i] = ss_uniform(&random, -JITTER, JITTER);
    const Example *example = stretch.first.example;
    for (int t = 0; t < pass->frames; t++) {
        const int frame = stretch.first.frame + (stretch.backwards ? -t : t);
        /* The first frame is compared with itself, and so stands in for the one after the last. */
        const int16_t *stored = example->inputs + (size_t)frame * INPUT_COUNT,
                      *following = frame + 1 < example->frames ? stored + INPUT_COUNT : example->inputs;
        const float *own_noise = noise + ss_between(&random, 0, EDIT_FRAMES - 1);
        float *restrict inputs = pass->inputs + t * width;
        for (int i = 0; i < count; i++)
            inputs[i] = (float)stored[i] * own[i] + (float)following[i] * next[i] + offset[i] + own_noise[i];
    }
}

SampledStretch ss_sample_stretch(const Sampling *sampling, Random random, const Shape *shape, int input_count,
                                 Pass *pass) {
    const bool mined = ss_chance(&random, MINED_SHARE) && sampling->mined->len;
    const Moment around =
        mined ? g_array_index(sampling->mined, Moment, ss_between(&random, 0, (int)sampling->mined->len - 1))
              : random_moment(sampling, &random);
    pass->frames = MIN(EDIT_FRAMES, around.example->frames);
    const int first = around.frame - ss_between(&random, EDIT_FRAMES / 4, 3 * EDIT_FRAMES / 4);
    SampledStretch stretch = {{around.example, CLAMP(first, 0, around.example->frames - pass->frames)},
                              ss_chance(&random, BACKWARDS_SHARE),
                              mined};
    stretch.first.frame += stretch.backwards ? pass->frames - 1 : 0;
    load(&sampling->summary, stretch, random, shape->layers[0].rows, input_count, pass);
    ss_targets(around.example, stretch.first.frame, pass->frames, stretch.backwards, pass->targets);
    return stretch;
}

void ss_mine_false_alarms(Sampling *sampling, SampledStretch stretch, const Shape *shape, const Pass *pass) {
    enum { CLEAR_FRAMES = 5 }; /* of any label, and of the last alarm */
    for (int t = 0, clear = 0; stretch.first.example->footage && !stretch.mined && t < pass->frames; t++) {
        const Target *target = &pass->targets[t];
        clear = target->cut > 0 || target->gradual > 0 || target->cut_weight == 0 ? 0 : clear + 1;
        if (clear <= 2 * CLEAR_FRAMES)
            continue;
        const float *logits = ss_pass_logits(shape, pass, t - CLEAR_FRAMES);
        if (logits[HEAD_CUT] > 0 || logits[HEAD_GRADUAL] > 0) {
            const Moment alarm = {stretch.first.example, stretch.first.frame + (stretch.backwards ? -t : t)};
            g_array_append_val(sampling->mining, alarm);
            clear = 0;
        }
    }
}

void ss_begin_round(Sampling *sampling) {
    GArray *spent = sampling->mined;
    sampling->mined = sampling->mining;
    sampling->mining = g_array_set_size(spent, 0);
}
