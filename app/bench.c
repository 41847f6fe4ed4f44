#include "app/commands.h"
#include "app/options.h"
#include "app/status.h"
#include "base/cpus.h"
#include "base/error.h"
#include "base/output/folder.h"
#include "compute/gpu.h"
#include "job/options/table.h"
#include "result/json.h"
#include "tools/bench/experiment.h"
#include "tools/bench/limits.h"
#include "tools/bench/report.h"
#include "tools/bench/vision.h"

#include <glib.h>

enum { SEGMENTATION, COMPANIONS, LIMITS, ALL };
#define PARTS "segmentation|companions|limits"

typedef struct {
    Experiment experiment;
    char **videos;
    int video_count, frames, part;
    shotseg_profile profile;
    bool tune;
    const char *folder;
} BenchCommand;

#define OPTION_TARGET BenchCommand
static const Option OPTIONS[] = {
    {{"output", "DIR", "Also write bench.json and bench.svg here"}, 0, TEXT(folder), .letter = 'o'},
    {{"profile", PROFILES, "Which profile to time (default: paper)"}, 0, CHOICE(profile)},
    {{"frames", "N", "How many frames of each video to time (default 128)"}, 0, INTEGER(frames, 1, 10000)},
    {{"rounds", "N", "How often to repeat each timing; the median is reported (default 3)"},
     0,
     INTEGER(experiment.rounds, 1, 1000)},
    {{"only", PARTS,
      "Run only one part: the detector's stages, the other image processing, or the comparison with decoding alone"},
     0,
     CHOICE(part)},
    {{"tune", NULL, "Time only the other image processing, with several GPU block shapes and CPU thread counts"},
     0,
     SWITCH(tune)},
    {{0}}};
static const Command COMMAND = {
    "[VIDEO...]",
    "Times each stage of the detector on CPU cores and on the GPU, and checks that they give the same numbers. Without "
    "a video, it draws four test videos. With videos, it also compares the speed of detection with that of only "
    "decoding them.\v"
    "Examples:\n"
    "  shotseg bench -o timings\n"
    "  shotseg bench film.mp4 --only limits",
    FOR_DECODER | FOR_HARDWARE, OPTIONS};

static bool keep_going(void *user, const shotseg_progress *progress) {
    (void)user;
    (void)progress;
    return !app_stop_signal();
}

static bool time_workloads(const BenchCommand *bench, json_t *results, bool *agreed, shotseg_error *error) {
    const Profile *profile = ss_profile(bench->experiment.options.profile);
    const int count = bench->videos ? bench->video_count : GENERATED_WORKLOADS;
    for (int i = 0; i < count; i++) {
        Workload workload;
        bool made;
        if (bench->videos)
            made = ss_read_workload(&workload, bench->videos[i], profile, bench->frames, error);
        else
            made = ss_generate_workload(&workload, i, profile, bench->frames, error);
        json_t *result = NULL;
        if (made)
            result = ss_run_experiment(&bench->experiment, &workload, error);
        g_free(workload.pictures);
        if (!result)
            return false;
        ss_print_workload(stdout, result);
        fflush(stdout);
        *agreed &= json_is_true(json_object_get(result, "agreed"));
        json_array_append_new(results, result);
    }
    return true;
}

static bool time_limits(const BenchCommand *bench, json_t *report, shotseg_error *error) {
    json_t *rows = json_array();
    json_object_set_new(report, "limits", rows);
    for (int i = 0; i < bench->video_count; i++) {
        json_t *own = ss_measure_limits(&bench->experiment, bench->videos[i], error);
        if (!own)
            return false;
        json_array_extend(rows, own);
        json_decref(own);
    }
    ss_print_limits(stdout, rows);
    return true;
}

static const char *const FILES[] = {"bench.json", "bench.svg", NULL};

/* A folder without a list of its files is bench's if its figures say so. */
static void adopt_figures(OutputFolder *folder, void *unused) {
    (void)unused;
    g_autofree char *path = g_build_filename(folder->path, FILES[0], NULL);
    json_auto_t *figures = json_load_file(path, 0, NULL);
    if (g_strcmp0(json_string_value(json_object_get(figures, "format")), "shotseg-bench/1") != 0)
        return;
    for (size_t i = 0; FILES[i]; i++)
        ss_folder_adopt(folder, FILES[i], NULL, NULL);
}

static const OutputSet FIGURES = {"bench", .adopt = adopt_figures};

static bool stage_figures(OutputFolder *folder, json_t *report, bool with_chart, shotseg_error *error) {
    if (!ss_folder_write_json(folder, FILES[0], json_incref(report), error))
        return false;
    if (!with_chart)
        return true;
    FILE *chart = ss_folder_create(folder, FILES[1], error);
    if (!chart)
        return false;
    ss_write_chart(chart, report);
    return ss_folder_finish(folder, FILES[1], chart, error);
}

static bool save(const char *path, json_t *report, bool with_chart, shotseg_error *error) {
    OutputFolder folder;
    if (!ss_folder_open(&folder, path, &FIGURES, error))
        return false;
    bool saved = stage_figures(&folder, report, with_chart, error);
    if (saved)
        saved = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return saved;
}

static bool time_companions(const BenchCommand *bench, json_t *report, shotseg_error *error) {
    json_t *rows = ss_bench_companions(&bench->experiment.options, bench->tune, error);
    if (!rows)
        return false;
    ss_print_companions(stdout, rows);
    json_object_set_new(report, "companions", rows);
    return true;
}

static bool run(const BenchCommand *bench, json_t *report, shotseg_error *error) {
    if (bench->folder) {
        if (!ss_folder_check(bench->folder, &FIGURES, FILES, error))
            return false;
    }
    json_t *hardware = ss_describe_hardware(&bench->experiment, error);
    if (!hardware)
        return false;
    ss_print_hardware(stdout, hardware);
    json_object_set_new(report, "hardware", hardware);
    bool agreed = true;
    const bool stages = bench->part == SEGMENTATION || bench->part == ALL;
    if (stages) {
        if (!time_workloads(bench, json_object_get(report, "workloads"), &agreed, error))
            return false;
    }
    if (bench->part == COMPANIONS || bench->part == ALL) {
        if (!time_companions(bench, report, error))
            return false;
    }
    if (bench->videos) {
        if (!time_limits(bench, report, error))
            return false;
    }
    if (bench->folder) {
        if (!save(bench->folder, report, stages, error))
            return false;
    }
    if (!agreed)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the backends gave different results");
    return true;
}

int bench_command(int argc, char **argv) {
    BenchCommand bench = {.experiment.rounds = 3, .frames = 128, .part = ALL, .profile = SHOTSEG_PROFILE_PAPER};
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(&COMMAND, argc, argv, &settings, &bench);
    bench.videos = *words ? words : NULL;
    bench.video_count = (int)g_strv_length(words);
    if (bench.tune && (bench.part == SEGMENTATION || bench.part == LIMITS))
        app_usage("--tune is for the companion methods, not for --only segmentation or limits");
    if (!bench.videos && bench.part == LIMITS)
        app_usage("--only limits needs at least one video");
    if (bench.tune)
        bench.part = COMPANIONS;
    if (bench.videos && bench.part == COMPANIONS)
        app_usage("the companion methods are timed on drawn pictures, so they take no video such as '%s'", *words);
    shotseg_options *options = &bench.experiment.options;
    *options = settings.detect;
    options->profile = bench.profile;
    options->on_progress = keep_going;
    if (!options->threads)
        options->threads = ss_usable_cpus();
    bench.experiment.cpu = options->backend != SHOTSEG_BACKEND_CUDA;
    bench.experiment.gpu = !bench.experiment.cpu || (options->backend == SHOTSEG_BACKEND_AUTO && ss_gpu_count());
    app_catch_signals();

    json_t *report = json_pack("{ss ss ss s[] s[]}", "format", "shotseg-bench/1", "version", shotseg_version(),
                               "profile", ss_profile(options->profile)->name, "workloads", "companions");
    shotseg_error error;
    const bool done = run(&bench, report, &error);
    json_decref(report);
    return done ? STATUS_DONE : app_failure(&error);
}
