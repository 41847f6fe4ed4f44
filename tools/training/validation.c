#include "tools/training/validation.h"

#include "base/text.h"
#include "classifier/classifier.h"
#include "classifier/networks/network.h"
#include "result/json.h"

/* A drawn edit tells less of real video than a real one does. */
static const float EDIT_WEIGHT = 0.15f;
/* Varied edits have about three times as many transitions a frame as films do, so a score there is right too often. */
static const float EXCESS_TRANSITIONS = 3;

/* A drawn edit's pictures are not kept, so its steps stand for frames, and get no second look. */
static bool classify_rows(Classifier *classifier, const Row *rows, int count, shotseg_result *result) {
    const int millisecond = SMALL_VIDEO_TIME_BASE.den / 1000;
    int64_t time = 0;
    for (int step = 0; step < count; step++) {
        time += step ? (int64_t)MAX(rows[step].frame.milliseconds, 1) * millisecond : 0;
        const shotseg_position position = ss_position(step, time, SMALL_VIDEO_TIME_BASE);
        if (!ss_classifier_add(classifier, &rows[step], position, false, WITHIN_RANGE))
            return false;
    }
    const shotseg_position end = ss_position(count, time + time / count + millisecond, SMALL_VIDEO_TIME_BASE);
    result->video.frames = end.frame;
    result->video.duration = end.time;
    return ss_classifier_finish(classifier, end);
}

typedef struct {
    Classifier *classifier;
    const Row *next, *end;
} Replay;

static bool replay_frame(void *replay, const FrameFacts *frame) {
    return ss_classifier_add_frame(((Replay *)replay)->classifier, frame);
}

static bool replay_step(void *user, const uint8_t *picture, const StepFacts *step) {
    (void)picture;
    Replay *replay = user;
    if (replay->next == replay->end)
        return false;
    const Row *row = replay->next++;
    ReadyScores ready;
    ss_classifier_score(replay->classifier, row, step, 1, NULL, &ready);
    return ss_classifier_add_step(replay->classifier, row, step, &ready);
}

/* As a detection would, with the rows that were measured before. */
static bool classify_video(Replay replay, const SmallVideo *video, shotseg_result *result) {
    if (!ss_visit_steps(video, (StepVisitor){replay_frame, replay_step, &replay}))
        return false;
    const shotseg_position end = ss_small_video_position(video, video->frames);
    result->video.frames = end.frame;
    result->video.duration = end.time;
    return ss_classifier_finish(replay.classifier, end);
}

/* False if memory ran out. */
static bool classify(const Recipe *recipe, const Model *model, const Example *example, const Row *rows,
                     double sensitivity, shotseg_result *result) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.sensitivity = sensitivity;
    Classifier *classifier = ss_classifier_open(model, &options, result);
    if (!classifier)
        return false;
    bool classified;
    if (example->footage && recipe->profile == SHOTSEG_PROFILE_DEFAULT) {
        const SmallVideo video = ss_small_video(recipe, example->footage);
        classified = classify_video((Replay){classifier, rows, rows + example->frames}, &video, result);
    } else {
        classified = classify_rows(classifier, rows, example->frames, result);
    }
    ss_classifier_close(classifier);
    return classified;
}

static shotseg_result *detect(const Recipe *recipe, const Model *model, const Example *example, double sensitivity,
                              shotseg_error *error) {
    g_autoptr(GMappedFile) entry = ss_example_rows(recipe, example, error);
    if (!entry)
        return NULL;
    const PictureSize size = ss_recipe_profile(recipe)->size;
    const shotseg_video video = {.path = example->footage ? example->footage->path : NULL,
                                 .width = size.width,
                                 .height = size.height,
                                 .frame_rate = {25, 1},
                                 .time_base = SMALL_VIDEO_TIME_BASE,
                                 .pixel_aspect = {1, 1}};
    shotseg_result *result = ss_result_new();
    if (!result || !ss_result_set_video(result, &video))
        goto failed;
    if (!classify(recipe, model, example, (const Row *)g_mapped_file_get_contents(entry), sensitivity, result))
        goto failed;
    return result;
failed:
    shotseg_result_free(result);
    ss_out_of_memory(error);
    return NULL;
}

static bool tally_all(const Recipe *recipe, const Model *model, const GPtrArray *examples, double sensitivity,
                      Tally *tally, VerdictCallback *callback, void *user, shotseg_error *error) {
    for (size_t i = 0; i < examples->len; i++) {
        const Example *example = examples->pdata[i];
        shotseg_result *result = detect(recipe, model, example, sensitivity, error);
        if (!result)
            return false;
        g_autoptr(GArray) found = ss_labels_of_result(result);
        shotseg_result_free(result);
        const bool labelled_video = example->footage && example->footage->labels;
        ss_tally(tally, labelled_video ? example->footage->labels : example->labels, found, callback, user);
    }
    return true;
}

bool ss_validate(const Recipe *recipe, const Model *model, const GPtrArray *examples, Tally *tally,
                 shotseg_error *error) {
    return tally_all(recipe, model, examples, 0.5, tally, NULL, NULL, error);
}

bool ss_validate_without(const Recipe *recipe, const Model *model, const GPtrArray *examples,
                         const InputSummary *summary, MeasureGroup group, Tally *tally, shotseg_error *error) {
    Model blind = *model;
    const Layer *first = model->layers;
    const int members = ss_member_count(model), inputs = first->inputs;
    const size_t size = ss_layer_size(first);
    g_autofree float *stems = g_new(float, members *size);
    for (int i = 0; i < members; i++) {
        Layer *stem = &blind.layers[i * model->layer_count / members];
        stem->weights = memcpy(stems + i * size, stem->weights, size * sizeof(float));
    }
    for (float *neuron = stems; neuron < stems + members * size; neuron += inputs + 1)
        for (int i = 0; i < inputs; i++)
            if (summary->kinds[i].group == group) {
                neuron[inputs] += neuron[i] * summary->mean[i];
                neuron[i] = 0;
            }
    return ss_validate(recipe, &blind, examples, tally, error);
}

static bool write_result(const Recipe *recipe, const Model *model, const Example *video, OutputFolder *folder,
                         shotseg_error *error) {
    AUTO_RESULT *result = detect(recipe, model, video, 0.5, error);
    if (!result)
        return false;
    g_autofree char *stem = ss_stem(video->footage->path), *name = g_strconcat(stem, ".json", NULL);
    return ss_folder_write_json(folder, name, ss_result_json(result), error);
}

bool ss_write_results(const Recipe *recipe, const Model *model, const GPtrArray *videos, shotseg_error *error) {
    OutputFolder folder;
    bool written = ss_folder_open(&folder, recipe->results, &(OutputSet){"validation", .adds = true}, error);
    for (size_t i = 0; written && i < videos->len; i++)
        written = write_result(recipe, model, videos->pdata[i], &folder, error);
    if (written)
        written = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return written;
}

typedef struct {
    float logit, weight;
    bool right;
    Family family;
} JudgedCandidate;

static void note_outcome(void *outcomes, Verdict verdict, const Label *detection) {
    const JudgedCandidate outcome = {ss_logit((float)detection->confidence), 1, verdict == VERDICT_RIGHT,
                                     ss_family(detection->kind, detection->first - detection->last - 1)};
    if (verdict != VERDICT_MISSED)
        g_array_append_val((GArray *)outcomes, outcome);
}

/* Logistic regression by Newton's method, drawn towards no change so that a few outcomes cannot mislead it. */
static Calibration regress(const GArray *outcomes, Family family) {
    const double prior = 5;
    double slope = 1, offset = 0;
    for (int round = 0; round < 60; round++) {
        double by_slope = prior * (slope - 1), by_offset = prior * offset, xx = prior, x1 = 0, ones = prior;
        for (size_t i = 0; i < outcomes->len; i++) {
            const JudgedCandidate *outcome = &g_array_index(outcomes, JudgedCandidate, i);
            if (outcome->family != family)
                continue;
            const double x = outcome->logit, p = ss_logistic((float)(slope * x + offset)),
                         curvature = outcome->weight * p * (1 - p);
            by_slope += outcome->weight * (p - outcome->right) * x;
            by_offset += outcome->weight * (p - outcome->right);
            xx += curvature * x * x;
            x1 += curvature * x;
            ones += curvature;
        }
        const double damped = 2 * (xx * ones - x1 * x1);
        slope -= (ones * by_slope - x1 * by_offset) / damped;
        offset -= (xx * by_offset - x1 * by_slope) / damped;
    }
    return (Calibration){(float)fmax(slope, 0.1), (float)offset};
}

bool ss_calibrate(const Recipe *recipe, Model *model, const GPtrArray *videos, const GPtrArray *edits,
                  shotseg_error *error) {
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(JudgedCandidate));
    Tally tally = {0};
    for (int family = 0; family < FAMILIES; family++)
        model->calibrations[family] = (Calibration){1, 0};
    if (!tally_all(recipe, model, edits, 0.85, &tally, note_outcome, outcomes, error))
        return false;
    const float excess = recipe->profile == SHOTSEG_PROFILE_PAPER ? 1 : EXCESS_TRANSITIONS;
    for (size_t i = 0; i < outcomes->len; i++) {
        JudgedCandidate *outcome = &g_array_index(outcomes, JudgedCandidate, i);
        outcome->weight = outcome->right ? EDIT_WEIGHT / excess : EDIT_WEIGHT;
    }
    if (!tally_all(recipe, model, videos, 0.85, &tally, note_outcome, outcomes, error))
        return false;
    for (int family = 0; family < FAMILIES; family++)
        model->calibrations[family] = regress(outcomes, family);
    return true;
}
