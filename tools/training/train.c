#include "tools/training/train.h"

#include "base/walk.h"

#include <errno.h>

enum { MOST_VALIDATION_EDITS = 200, LEAST_USEFUL_F1 = 10, RETREATS = 3 };

/* Arrays of Example. */
typedef struct {
    GPtrArray *fitted, *videos, *edits, *takes;
} ExampleSets;

static void free_split(ExampleSets *split) {
    g_ptr_array_unref(split->fitted);
    g_ptr_array_unref(split->videos);
    g_ptr_array_unref(split->edits);
    g_ptr_array_unref(split->takes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExampleSets, free_split)

static ExampleSets split_examples(const Recipe *recipe, GArray *examples, bool *held_out) {
    ExampleSets split = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    size_t kept_out = 0;
    for (size_t i = 0; i < examples->len; i++)
        kept_out += ss_kept_out(recipe, g_array_index(examples, Example, i).part);
    *held_out = kept_out > 0 && kept_out < examples->len;
    for (size_t i = 0; i < examples->len; i++) {
        Example *example = &g_array_index(examples, Example, i);
        const bool kept = ss_kept_out(recipe, example->part);
        if (!*held_out || !kept)
            g_ptr_array_add(split.fitted, example);
        GPtrArray *kind = !example->footage ? split.edits : example->footage->labels ? split.videos : split.takes;
        if ((!*held_out || kept) && (example->footage || kind->len < MOST_VALIDATION_EDITS))
            g_ptr_array_add(kind, example);
    }
    return split;
}

static bool copy_model(Model *to, const Model *from) {
    *to = *from;
    to->layer_count = 0;
    for (const Layer *layer = from->layers; layer < from->layers + from->layer_count; layer++) {
        const Layer *copy = ss_model_add_layer(to, layer->inputs, layer->outputs, layer->spacing);
        if (!copy)
            return false;
        memcpy(copy->weights, layer->weights, ss_layer_size(layer) * sizeof(float));
    }
    return true;
}

static void go_halfway_back(Model *model, const Model *start) {
    for (int i = 0; i < model->layer_count; i++)
        for (size_t j = 0; j < ss_layer_size(&model->layers[i]); j++)
            model->layers[i].weights[j] = (model->layers[i].weights[j] + start->layers[i].weights[j]) / 2;
}

static bool tally_both(const Recipe *recipe, const Model *model, const ExampleSets *split, Tally *videos, Tally *edits,
                       shotseg_error *error) {
    *videos = *edits = (Tally){0};
    if (!ss_validate(recipe, model, split->videos, videos, error))
        return false;
    return ss_validate(recipe, model, split->edits, edits, error);
}

/* Real videos decide, where they have any transitions. */
static double deciding_f1(const Tally *videos, const Tally *edits) {
    return ss_figures(videos->cuts + videos->graduals ? videos : edits).f1;
}

/* An adapted model that does worse than its start is drawn back towards it, which keeps part of what it learnt. */
static bool compare_with_start(const Recipe *recipe, const ExampleSets *split, Model *model, TrainingReport *report,
                               shotseg_error *error) {
    if (!tally_both(recipe, recipe->start, split, &report->start_videos, &report->start_edits, error))
        return false;
    const double start_f1 = deciding_f1(&report->start_videos, &report->start_edits);
    for (int retreat = 0;; retreat++) {
        if (!tally_both(recipe, model, split, &report->videos, &report->edits, error))
            return false;
        if (retreat == RETREATS || deciding_f1(&report->videos, &report->edits) >= start_f1)
            return true;
        go_halfway_back(model, recipe->start);
    }
}

static bool calibrate_and_tally(const Recipe *recipe, const ExampleSets *split, Model *model, TrainingReport *report,
                                shotseg_error *error) {
    if (!ss_calibrate(recipe, model, split->videos, split->edits, error))
        return false;
    if (!tally_both(recipe, model, split, &report->videos, &report->edits, error))
        return false;
    if (recipe->profile == SHOTSEG_PROFILE_PAPER || recipe->start)
        return true;
    const InputSummary summary = ss_summarise_inputs(split->fitted);
    for (int group = 0; group < MEASURE_GROUPS; group++)
        if (!ss_validate_without(recipe, model, split->edits, &summary, group, &report->without[group], error))
            return false;
    return true;
}

static bool judge(const Recipe *recipe, const ExampleSets *split, Model *model, TrainingReport *report,
                  shotseg_error *error) {
    if (ss_adapts(recipe) && !compare_with_start(recipe, split, model, report, error))
        return false;
    if (!ss_adapts(recipe) && !calibrate_and_tally(recipe, split, model, report, error))
        return false;
    Tally on_takes = {0};
    if (!ss_validate(recipe, model, split->takes, &on_takes, error))
        return false;
    report->take_false_alarms = on_takes.false_alarms;
    for (size_t i = 0; i < split->takes->len; i++)
        report->take_frames += ((const Example *)split->takes->pdata[i])->frames;
    report->made = true;
    const double f1 = deciding_f1(&report->videos, &report->edits),
                 start_f1 = deciding_f1(&report->start_videos, &report->start_edits);
    if (f1 < start_f1)
        return ss_fail(
            error, SHOTSEG_ERROR_MODEL,
            "the new model is worse than the one it started from: F1 %.1f against %.1f on the videos kept out", f1,
            start_f1);
    if (f1 < LEAST_USEFUL_F1)
        return ss_fail(
            error, SHOTSEG_ERROR_MODEL,
            "the model is of no use, with an F1 of %.1f: check the labels, train longer, or start --from default", f1);
    if (!recipe->results)
        return true;
    return ss_write_results(recipe, model, split->videos, error);
}

static bool train(const Recipe *recipe, GPtrArray *footage, Model *model, TrainingReport *report,
                  shotseg_error *error) {
    if (recipe->start && !copy_model(model, recipe->start))
        return ss_out_of_memory(error);
    if (!ss_footage_prepare(footage, recipe, error))
        return false;
    g_autoptr(GArray) examples = ss_measure_examples(recipe, footage, error);
    if (!examples)
        return false;
    g_auto(ExampleSets) split = split_examples(recipe, examples, &report->held_out);
    g_autoptr(GMappedFile) inputs = ss_examples_for_fitting(recipe, split.fitted, error);
    if (!inputs)
        return false;
    const bool paper = recipe->profile == SHOTSEG_PROFILE_PAPER;
    if (paper && !ss_fit_paper(recipe, split.fitted, model, error))
        return false;
    if (!paper && !ss_fit_network(recipe, split.fitted, model, error))
        return false;
    return judge(recipe, &split, model, report, error);
}

bool ss_train(const Recipe *recipe, GPtrArray *footage, Model *model, TrainingReport *report, shotseg_error *error) {
    *model = (Model){recipe->profile};
    *report = (TrainingReport){0};
    g_autofree char *temporary = recipe->cache ? NULL : g_build_filename(g_get_tmp_dir(), "shotseg-train-XXXXXX", NULL);
    Recipe cached = *recipe;
    cached.cache = temporary ? temporary : recipe->cache;
    if (temporary ? !g_mkdtemp(temporary) : g_mkdir_with_parents(recipe->cache, 0777) != 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: cannot make the folder: %s", cached.cache, strerror(errno));
    const bool trained = train(&cached, footage, model, report, error);
    if (temporary)
        ss_remove_tree(temporary);
    return trained;
}
