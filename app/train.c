#include "tools/training/train.h"
#include "app/commands.h"
#include "app/figures.h"
#include "app/options.h"
#include "app/progress.h"
#include "app/status.h"
#include "base/cpus.h"
#include "base/error.h"
#include "base/output/file.h"
#include "job/options/table.h"
#include "result/corrections.h"
#include "tools/batch/shard.h"

typedef struct {
    Recipe recipe;
    const char *output, *from;
    char **paths;
} Train;

static bool parse_fold(const Option *option, const char *text, void *field, shotseg_error *error) {
    Shard part;
    const bool parsed = ss_shard_parse(text, &part);
    if (!parsed || part.count < 2 || part.count > 1000)
        return ss_option_refuse(option, "I/N, as 0/8", text, error);
    ((Recipe *)field)->fold = part.index;
    ((Recipe *)field)->folds = part.count;
    return true;
}

#define OPTION_TARGET Train
static const Option OPTIONS[] = {
    {{"output", "FILE", "The model to write"}, 0, TEXT(output), .letter = 'o'},
    {{"profile", PROFILES, "Which profile the model is for"}, 0, CHOICE(recipe.profile)},
    {{"from", "MODEL", "Adapt this model: default, open or a file"}, 0, TEXT(from)},
    {{"retrain", NULL, "With --from: change the model far more, which needs hours of varied video"},
     0,
     SWITCH(recipe.retrains)},
    {{"seed", "N", "The same seed and videos give the same model (default 1)"}, 0, INTEGER(recipe.seed, 0, 0x1p63)},
    {{"edits", "N", "Synthetic edits of 512 frames to draw (default 3000; paper profile 160; when adapting 100)"},
     0,
     INTEGER(recipe.edits, 4, 100000)},
    {{"epochs", "N", "How many passes to make over the training data (default 16)"},
     0,
     INTEGER(recipe.epochs, 1, 1000)},
    {{"fold", "I/N", "Which part of the videos is kept out for validation (default 0/8)"},
     0,
     PARSED(parse_fold, recipe)},
    {{"cache", "DIR", "Keep the decoded and measured frames here for later runs (default: in TMPDIR, for this run)"},
     0,
     TEXT(recipe.cache)},
    {{"results", "DIR", "Write the results for the validation videos into this folder"}, 0, TEXT(recipe.results)},
    {{"threads", "N", "CPU threads (default: all that may be used)"}, 0, INTEGER(recipe.threads, 0, MOST_THREADS)},
    {{0}}};
static const Command COMMAND = {
    "PATH... -o FILE",
    "Trains a model for `--model`. A PATH is a video with labels beside it (NAME.txt, "
    "NAME.scenes.txt or a result NAME.json), a folder of such videos, or a corpus with takes.tsv.\v"
    "Examples:\n"
    "  shotseg train --from default our-videos -o ours.model\n"
    "  shotseg detect film.mp4 --model ours.model",
    0, OPTIONS};

static bool write_model(const Model *model, const char *path, shotseg_error *error) {
    size_t size;
    g_autofree uint8_t *bytes = ss_model_bytes(model, &size);
    if (!bytes)
        return ss_out_of_memory(error);
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return ss_file_commit(&file, error);
}

static void print_report(const Recipe *recipe, const TrainingReport *report) {
    if (!report->held_out)
        app_say("warning: too few videos to keep any out, so these figures flatter the model");
    app_print_figures_header();
    const bool videos = report->videos.cuts + report->videos.graduals + report->videos.false_alarms;
    if (videos)
        app_print_figures("validation videos", &report->videos);
    if (videos && ss_adapts(recipe))
        app_print_figures("  before", &report->start_videos);
    app_print_figures("validation edits", &report->edits);
    if (ss_adapts(recipe))
        app_print_figures("  before", &report->start_edits);
    for (int group = 0; !recipe->start && recipe->profile == SHOTSEG_PROFILE_DEFAULT && group < MEASURE_GROUPS;
         group++) {
        g_autofree char *name = g_strconcat("  without ", ss_measure_group_name(group), NULL);
        app_print_figures(name, &report->without[group]);
    }
    printf("single takes: %d false transitions in %d frames\n", report->take_false_alarms, report->take_frames);
}

static int default_edits(const Train *train) {
    if (train->from && !train->recipe.retrains)
        return 100;
    return train->recipe.profile == SHOTSEG_PROFILE_PAPER ? 160 : 3000;
}

int train_command(int argc, char **argv) {
    Train train = {.recipe = {.seed = 1, .epochs = 16, .folds = 8, .progress = app_watch(NULL)}};
    train.paths = app_parse(&COMMAND, argc, argv, NULL, &train);
    if (!train.paths[0] || !train.output)
        app_usage("name the videos to train on, and the model to write with -o");
    Recipe *recipe = &train.recipe;
    if (recipe->retrains && !train.from)
        app_usage("--retrain needs a model to start from: name it with --from");
    if (!recipe->threads)
        recipe->threads = ss_usable_cpus();
    if (!recipe->edits)
        recipe->edits = default_edits(&train);
    app_catch_signals();

    shotseg_error error;
    g_autoptr(GPtrArray) footage = ss_footage_new();
    for (char **path = train.paths; *path; path++) {
        if (!ss_footage_add(footage, *path, &error))
            return app_failure(&error);
        if (!ss_output_check(train.output, (const char *[]){*path, NULL}, &error))
            return app_failure(&error);
    }
    Model start = {0}, model;
    if (train.from) {
        if (!ss_model_load(&start, train.from, recipe->profile, &error))
            return app_failure(&error);
        recipe->start = &start;
    }
    TrainingReport report;
    bool trained = ss_train(recipe, footage, &model, &report, &error);
    if (trained)
        trained = write_model(&model, train.output, &error);
    ss_model_free(&start);
    ss_model_free(&model);
    app_progress_clear();
    if (report.made)
        print_report(recipe, &report);
    return trained ? STATUS_DONE : app_failure(&error);
}
