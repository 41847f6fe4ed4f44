#include "app/batch_progress.h"
#include "app/commands.h"
#include "app/index_upkeep.h"
#include "app/options.h"
#include "app/status.h"
#include "export/clips/shards/series.h"
#include "job/options/parsers.h"
#include "tools/batch/shared_clips.h"
#include "tools/batch/store.h"

static bool parse_formats(const Option *option, const char *text, void *target, shotseg_error *error) {
    BatchPlan *plan = target;
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        const Format *format;
        if (!ss_option_format(option, g_strstrip(*name), &format, error))
            return false;
        bool known = format == ss_format_named("json");
        for (size_t i = 0; i < plan->formats.count; i++)
            known |= plan->formats.items[i] == format;
        if (!known && !SS_APPEND(plan->formats, format))
            return ss_out_of_memory(error);
    }
    return true;
}

static bool parse_list(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (*(const char **)field)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "takes one list");
    return ss_option_text(option, text, field, error);
}

static bool parse_shard(const Option *option, const char *text, void *field, shotseg_error *error) {
    if (!ss_shard_parse(text, field))
        return ss_option_refuse(option, "I/N with I from 0 to N-1, such as 0/8", text, error);
    return true;
}

#define OPTION_TARGET BatchPlan
static const Option OPTIONS[] = {
    {{"output", "DIR",
      "Mirror the tree here: a/x.mp4 yields DIR/a/x.mp4.json. NAME.tar gets all clips as a WebDataset "
      "shard, and NAME.results the rest"},
     0,
     TEXT(folder),
     .letter = 'o'},
    {{"from", "FILE", "Read paths from this list, one a line or ended by NULs; - is standard input"},
     0,
     PARSED(parse_list, list)},
    {{"format", "NAME,...", "Write these formats too"}, 0, parse_formats, .letter = 'f', .name_at = shotseg_format_at},
    {{"storyboard", NULL, "Make a storyboard of each video"}, 0, SWITCH(storyboard)},
    {{"clips", NULL, "Write a clip per shot"}, 0, SWITCH(clips)},
    {{"redo-older", NULL, "Also redo results that another version or built-in model made"}, 0, SWITCH(redo_older)},
    {{"shard", "I/N", "Do only part I of N, counted from 0"}, 0, PARSED(parse_shard, shard)},
    {{"jobs", "N", "Files at once, which share --threads (default: suits the CPUs and GPUs)"},
     0,
     INTEGER(jobs, 1, MOST_WORKERS),
     .letter = 'j'},
    {{"timeout", "TIME", "Give up on a file after this long without progress (default 120s)"},
     0,
     SECONDS(timeout, 1e-300)},
    {{0}}};
static const Command COMMAND = {
    "PATH... -o DIR",
    "Segments folders, files, and tar and zip shards of video. Run it again to resume: it redoes only what is missing, "
    "failed, changed or "
    "made with other settings, and never a result that was corrected.\v"
    "Examples:\n"
    "  shotseg batch archive -o results\n"
    "  shotseg batch archive -o results --format csv,edl --storyboard\n"
    "  shotseg batch videos -o set.tar --size 832x480 --fps 16 --frames 33\n"
    "  find archive -name '*.mxf' | shotseg batch - -o results --shard 0/4\n\n"
    "Exit status: 0 done, 1 could not go on, 2 wrong usage, 3 some videos are damaged, 4 some files failed.",
    FOR_DETECTING | FOR_DESCRIBING | FOR_RANGES | FOR_BATCH | FOR_OUTPUTS, OPTIONS};

static int run(const BatchPlan *plan) {
    shotseg_error error;
    BatchProgress progress;
    const BatchListener listener = app_batch_observer(&progress);
    BatchTotals totals;
    app_catch_signals();
    const bool ended = ss_batch_run(plan, &listener, &totals, &error);
    if (ended || totals.working_since > 0)
        app_batch_summary(&totals, ended);
    if (!ended)
        return app_failure(&error);
    int shard_count;
    g_autoptr(GArray) open_shards = ss_store_open_shards(plan->folder, &shard_count);
    if (!open_shards->len) /* the last part of a batch does it for all */
        app_refresh_index(plan->folder);
    if (totals.outcomes[OUTCOME_FAILED])
        return STATUS_SOME_FAILED;
    return totals.outcomes[OUTCOME_DAMAGED] ? STATUS_DAMAGED : STATUS_DONE;
}

/* Parts of a batch may run on different machines, so each has a shard of its own. */
static int run_into_webdataset(BatchPlan plan) {
    g_autofree char *stem = g_strndup(plan.folder, strlen(plan.folder) - strlen(".tar"));
    g_autofree char *folder = g_strconcat(stem, ".results", NULL);
    g_autofree char *part = g_strdup_printf("%s-%05d.tar", stem, (int)plan.shard.index);
    plan.webdataset = plan.shard.count > 1 ? part : plan.folder;
    plan.folder = folder;
    plan.clips = true;
    shotseg_error error;
    g_autoptr(ShardSeries) series = ss_series_open(plan.webdataset, plan.settings.split.shard_megabytes > 0, &error);
    if (!series)
        return app_failure(&error);
    plan.settings.split.series = series;
    for (size_t i = 0; i < plan.paths.count; i++)
        if (ss_is_own_shard(&plan, plan.paths.items[i]))
            app_usage("%s is both read and written", plan.paths.items[i]);
    return run(&plan);
}

static bool add_path(BatchPlan *plan, const char *path, shotseg_error *error) {
    if (!*path)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a path is empty");
    if (strcmp(path, "-") == 0)
        return parse_list(NULL, path, &plan->list, error);
    if (!SS_APPEND(plan->paths, path))
        return ss_out_of_memory(error);
    return true;
}

int batch_command(int argc, char **argv) {
    BatchPlan plan = {.shard = {0, 1}, .settings = DEFAULT_SETTINGS, .timeout = 120};
    for (char **path = app_parse(&COMMAND, argc, argv, &plan.settings, &plan); *path; path++) {
        shotseg_error error;
        if (!add_path(&plan, *path, &error))
            app_usage("%s", error.message);
    }
    if (!plan.paths.count && !plan.list)
        app_usage("name folders or videos, or a list with --from");
    if (!plan.folder || !*plan.folder)
        app_usage("name the folder for the results with -o");
    if (plan.settings.storyboard.proxy && !plan.storyboard)
        app_usage("--proxy needs --storyboard");
    const bool webdataset = ss_names_webdataset(plan.folder);
    shotseg_error error;
    if ((plan.clips || webdataset) && !ss_check_split_settings(&plan.settings.split, &error))
        app_usage("%s", error.message);
    if (plan.settings.split.shard_megabytes > 0 && !webdataset)
        app_usage("--max-shard-size needs an output whose name ends in .tar");
    if (!plan.clips && !webdataset && ss_first_changed(&plan.settings, NEEDS_ENCODER))
        app_usage("--%s needs --clips", ss_first_changed(&plan.settings, NEEDS_ENCODER)->about.name);
    if (plan.settings.selection.leave_out) /* so that results without segments are made again */
        ss_settings_set(&plan.settings, ss_option_named("describe"), "segments", NULL);
    plan.settings.split.owns_folder = true;
    plan.one_device = ss_option_given(&plan.settings, "device");
    const int status = webdataset ? run_into_webdataset(plan) : run(&plan);
    free(plan.paths.items);
    free(plan.formats.items);
    return status;
}
