/* shotseg-view, which `shotseg view` runs. */
#include "app/progress.h"
#include "app/source.h"
#include "app/status.h"
#include "app/viewer/viewer.h"
#include "base/error.h"
#include "base/output/file.h"
#include "base/text.h"
#include "base/walk.h"
#include "decode/frame_times.h"
#include "export/lists/format.h"
#include "job/measure.h"
#include "job/run.h"
#include "result/corrections.h"
#include "result/load.h"
#include "result/shots.h"

typedef struct {
    Source source;
    char *save_path;
} Request;

static bool is_json_name(const char *path) {
    const Format *format = ss_format_of_path(path);
    return format && ss_format_is_result(format);
}

static const Option OPTIONS[] = {
    OUTPUT_OPTION("FILE", "Save here (default: the JSON of --shots, or NAME.json beside the video)"),
    SHOTS_OPTION,
    JOIN_OPTION,
    {{0}}};
static const Command COMMAND = {
    "VIDEO\nRESULT",
    "Opens a window in which to check and correct the transitions, and to log the shots. The window lists its keys. "
    "Every change is saved at once, and the next run continues from the saved corrections.\v"
    "Examples:\n"
    "  shotseg view film.mp4\n"
    "  shotseg view film.json\n"
    "  shotseg view film.mp4 --shots film-Scenes.csv -o checked.json",
    FOR_DETECTING | FOR_DESCRIBING, OPTIONS};

static char *json_beside(const char *path) {
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(plain), *stem = ss_stem(plain);
    return g_strconcat(folder, "/", stem, ".json", NULL);
}

/* What is at the place where the corrections will be saved is resumed if it has corrections, and never replaced. */
static bool check_what_is_there(Source *source, const char *path, shotseg_error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || (source->shots && ss_same_path(path, source->shots)))
        return true;
    AUTO_RESULT *there = ss_result_load(path, NULL);
    if (!there)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: is not a result; name another file with -o", path);
    if (!ss_has_corrections(there))
        return true;
    if (source->shots)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: holds other corrections; name another file with -o", path);
    source->shots = path;
    app_say("resuming from the corrections in %s", path);
    return true;
}

/* Settles where to save, before any work could be lost. */
static bool choose_files(Request *request, shotseg_error *error) {
    Source *source = &request->source;
    if (!request->save_path && source->shots && is_json_name(source->shots))
        request->save_path = g_strdup(source->shots);
    if (!request->save_path)
        request->save_path = json_beside(source->video ? source->video : source->shots);
    if (!check_what_is_there(source, request->save_path, error))
        return false;
    if (ss_file_check(request->save_path, &(OutputGuard){0}, error))
        return true;
    g_strlcat(error->message, "; name another file with -o", sizeof error->message);
    return false;
}

/* If their place has become unwritable, corrections go to the temporary folder or, failing that, standard output. */
static bool save_on_closing(Viewer *viewer) {
    shotseg_error error;
    if (!viewer->unsaved || viewer_save(viewer, viewer->save_path, &error)) {
        if (viewer->saved || viewer->unsaved)
            app_say("saved %s", viewer->save_path);
        return true;
    }
    app_say("%s", error.message);
    g_autofree char *folder = g_dir_make_tmp("shotseg-XXXXXX", NULL);
    g_autofree char *rescue = folder ? g_build_filename(folder, "corrections.json", NULL) : NULL;
    if (rescue && viewer_save(viewer, rescue, NULL))
        app_say("the corrections are in %s instead", rescue);
    else if (viewer_save(viewer, NULL, NULL))
        app_say("the corrections are on standard output instead");
    return false;
}

/* The curves are measured in the background, as the result was detected. */
static bool open_saved(Viewer *viewer, Source *source, GStringChunk *texts, shotseg_error *error) {
    if (!app_source_read(source, true, error))
        return false;
    shotseg_result *result = source->result;
    const Progress watch = app_watch("frames");
    if (!ss_log_covers(&result->log, result) && !ss_log_result_times(&result->log, result, &watch, error))
        return false;
    app_progress_clear();
    Settings measuring;
    if (!ss_measuring_settings(source->context, result, true, &measuring, texts, error))
        return false;
    viewer->result = result;
    viewer->profile = measuring.detect.profile;
    if (!viewer_open(viewer, error))
        return false;
    curves_start(&viewer->curves, &result->log, result, &measuring.detect);
    return true;
}

static bool keep_going(void) {
    return !app_stop_signal();
}

static bool open_detecting(Viewer *viewer, Source *source, GrowingResult *growing, shotseg_error *error) {
    const shotseg_source video = {sizeof video, source->video, source->parts};
    viewer->profile = source->context->settings.detect.profile;
    if (!ss_growing_start(growing, source->context, &video, keep_going, error))
        return false;
    viewer->result = ss_growing_result(growing);
    viewer->growing = growing->ended ? NULL : growing;
    viewer->curves.reached = ss_result_span(viewer->result).end.frame;
    viewer->curves.done = true;
    return viewer_open(viewer, error);
}

/* Changes can be saved only with the rest of the video's shots. */
static void finish_detecting(Viewer *viewer) {
    if (!viewer->growing || !viewer->unsaved)
        return;
    if (!app_stop_signal())
        app_say("finishing the detection, to save your changes; Ctrl-C saves only what has been found so far");
    while (viewer->growing) {
        const GrowingResult *growing = viewer->growing;
        app_show_progress(NULL, &(shotseg_progress){growing->frames_read, growing->expected_frames});
        g_usleep(G_USEC_PER_SEC / 10);
        viewer_follow_detection(viewer);
    }
    app_progress_clear();
}

static bool prepare(Request *request, shotseg_error *error) {
    Source *source = &request->source;
    if (!choose_files(request, error))
        return false;
    if (!window_possible(error))
        return false;
    if (source->video && !ss_check_rereadable(&(shotseg_video){.path = source->video}, error))
        return false;
    if (!app_source_plan(source, NULL, 0, error))
        return false;
    if (source->shots == request->save_path) /* the options were those of the detection that it resumes */
        source->given.needs_detection = NULL;
    return shotseg_set(source->context, "scores", "true", error);
}

/* The command's status and its last words are those of the detection, unless the user closed the window before it
 * ended. */
static bool take_detected(Source *source, GrowingResult *growing, shotseg_error *error) {
    if (growing->ended && growing->error.status != SHOTSEG_OK) {
        *error = growing->error;
        return false;
    }
    source->result = ss_result_clone(ss_growing_result(growing));
    if (!source->result)
        return ss_out_of_memory(error);
    for (size_t i = 0; i < source->result->warnings.count; i++)
        app_say("%s: %s", source->video, source->result->warnings.items[i]);
    return true;
}

/* `kept` says whether the corrections are where they belong. */
static bool run(Request *request, bool *kept, shotseg_error *error) {
    if (!prepare(request, error))
        return false;
    Source *source = &request->source;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autofree char *file = NULL, *name = NULL;
    GrowingResult growing = {0};
    Viewer viewer = {NULL, request->save_path, source->context, .threads = source->context->settings.detect.threads};
    bool ran = false;
    if (source->shots && !open_saved(&viewer, source, texts, error))
        goto done;
    if (!source->shots && !open_detecting(&viewer, source, &growing, error))
        goto done;
    file = g_path_get_basename(viewer.result->video.path);
    name = ss_printable(file);
    viewer.name = name;
    if (!window_run(&viewer, error))
        goto done;
    finish_detecting(&viewer);
    *kept = save_on_closing(&viewer);
    ran = true;
    if (!source->shots)
        ran = take_detected(source, &growing, error);
done:
    viewer_close(&viewer);
    ss_growing_free(&growing);
    return ran;
}

int main(int argc, char **argv) {
    shotseg_quiet();
    Request request = {0};
    app_source_parse(&COMMAND, argc, argv, &request.source, true);
    request.save_path = g_strdup(request.source.output);
    if (request.save_path && !is_json_name(request.save_path))
        app_usage("corrections are saved as .json; `shotseg export` converts that");
    shotseg_error error;
    bool kept = true;
    const bool ran = run(&request, &kept, &error);
    const int status = app_source_end(&request.source, ran, &error);
    g_free(request.save_path);
    if (app_stop_signal())
        return STATUS_SIGNAL + app_stop_signal();
    return kept ? status : STATUS_FAILED;
}
