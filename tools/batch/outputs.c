#include "tools/batch/outputs.h"

#include "export/clips/manifest.h"
#include "job/outputs.h"
#include "result/corrections.h"
#include "result/json.h"
#include "tools/batch/names.h"
#include "tools/batch/resume.h"
#include "tools/batch/store.h"

#include <unistd.h>

VideoOutputs ss_video_outputs(const BatchPlan *plan, const shotseg_context *context, const Record *record) {
    char *result_path = ss_store_output(plan->folder, record->name, RESULT_SUFFIX);
    return (VideoOutputs){plan,
                          context,
                          record,
                          result_path,
                          g_path_get_dirname(result_path),
                          g_path_get_basename(record->name),
                          ss_store_file_list(plan->folder, record->name)};
}

void ss_video_outputs_free(VideoOutputs *outputs) {
    g_free(outputs->result_path);
    g_free(outputs->parent);
    g_free(outputs->base);
    g_free(outputs->list);
}

static char *name_with(const VideoOutputs *outputs, const char *suffix) {
    return g_strconcat(outputs->base, suffix, NULL);
}

/* Whether the file was batch's result once, and has been broken or changed since. */
static bool was_result(const VideoOutputs *outputs) {
    if (!*outputs->record->stamp || !g_file_test(outputs->result_path, G_FILE_TEST_IS_REGULAR))
        return false;
    json_auto_t *value = json_load_file(outputs->result_path, 0, NULL);
    return !value || json_object_get(json_object_get(value, "run"), "batch_key");
}

static OutputSet result_set(const VideoOutputs *outputs) {
    OutputSet set = {"result", outputs->result_path, .list = outputs->list,
                     .guard = ss_context_guard(outputs->context, NULL)};
    set.guard.loses_corrections = ss_json_loses_corrections;
    /* If it was changed, it is set aside and the video is done again. Corrections stay where they are. */
    if (was_result(outputs))
        set.guard.force = !ss_file_has_corrections(outputs->result_path);
    return set;
}

static OutputSet lists_set(const VideoOutputs *outputs) {
    OutputSet set = {"lists", outputs->result_path, .list = outputs->list,
                     .guard = ss_context_guard(outputs->context, NULL)};
    set.guard.loses_corrections = ss_csv_loses_corrections;
    return set;
}

static void adopt_result(OutputFolder *folder, void *outputs) {
    g_autofree char *name = name_with(outputs, RESULT_SUFFIX);
    ss_folder_adopt(folder, name, NULL, NULL);
}

static void adopt_lists(OutputFolder *folder, void *user) {
    const VideoOutputs *outputs = user;
    g_auto(GStrv) made = g_strsplit(outputs->record->extras, "/", -1);
    for (char **suffix = made; *suffix && **suffix; suffix++) {
        (*suffix)[strcspn(*suffix, "~")] = '\0';
        g_autofree char *name = name_with(outputs, *suffix);
        ss_folder_adopt(folder, name, NULL, NULL);
    }
}

static bool adopt(const VideoOutputs *outputs, OutputSet set, void (*adopt_files)(OutputFolder *, void *),
                  shotseg_error *error) {
    set.adopt = adopt_files;
    set.user = (void *)outputs;
    set.adds = true;
    OutputFolder folder;
    if (!ss_folder_open(&folder, outputs->parent, &set, error))
        return false;
    const bool listed = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return listed;
}

bool ss_adopt_outputs(const VideoOutputs *outputs, const shotseg_result *result, shotseg_error *error) {
    if (access(outputs->list, F_OK) == 0)
        return true;
    if (*outputs->record->extras && !adopt(outputs, lists_set(outputs), adopt_lists, error))
        return false;
    /* Its key vouches for a result whose record is lost, or whose time a copy has changed. */
    const bool is_batchs = result && result->run.batch_key && !result->extra && !ss_has_corrections(result);
    if (!is_batchs)
        return true;
    return adopt(outputs, result_set(outputs), adopt_result, error);
}

bool ss_check_result_name(const VideoOutputs *outputs, shotseg_error *error) {
    if (access(outputs->result_path, F_OK) != 0)
        return true;
    g_autofree char *name = name_with(outputs, RESULT_SUFFIX);
    const OutputSet set = result_set(outputs);
    return ss_folder_check(outputs->parent, &set, (const char *[]){name, NULL}, error);
}

bool ss_save_result(const VideoOutputs *outputs, const shotseg_result *result, shotseg_error *error) {
    OutputSet set = result_set(outputs);
    set.loaded = result->origin.digest;
    OutputFolder folder;
    if (!ss_folder_open(&folder, outputs->parent, &set, error))
        return false;
    g_autofree char *name = name_with(outputs, RESULT_SUFFIX);
    bool saved = ss_folder_write_json(&folder, name, ss_result_json(result), error);
    if (saved)
        saved = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return saved;
}

static bool stage_list(const VideoOutputs *outputs, OutputFolder *folder, shotseg_result *result, const Format *format,
                       shotseg_error *error) {
    g_autofree char *name = name_with(outputs, ss_format_extension(format));
    FILE *stream = ss_folder_create(folder, name, error);
    if (!stream)
        return false;
    if (ss_write_list(outputs->context, result, format, stream, error))
        return ss_folder_finish(folder, name, stream, error);
    fclose(stream);
    return false;
}

bool ss_save_lists(const VideoOutputs *outputs, shotseg_result *result, const Format *const *formats, size_t count,
                   shotseg_error *error) {
    if (!count)
        return true;
    OutputSet set = lists_set(outputs);
    set.adds = true;
    set.guard.replacement = result;
    OutputFolder folder;
    bool saved = ss_folder_open(&folder, outputs->parent, &set, error);
    for (size_t i = 0; saved && i < count; i++)
        saved = stage_list(outputs, &folder, result, formats[i], error);
    if (saved)
        saved = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return saved;
}

static bool clear_folder(const VideoOutputs *outputs, const char *suffix, const OutputSet *set, shotseg_error *error) {
    g_autofree char *path = ss_store_output(outputs->plan->folder, outputs->record->name, suffix);
    return ss_folder_clear(path, set, error);
}

/* Also those that are about to be made again, or a run that stops before that would leave them stale. */
bool ss_remove_derived(const VideoOutputs *outputs, shotseg_error *error) {
    const OutputSet lists = lists_set(outputs);
    if (access(outputs->list, F_OK) == 0 && !ss_folder_clear(outputs->parent, &lists, error))
        return false;
    const OutputGuard guard = ss_context_guard(outputs->context, NULL);
    OutputSet storyboard = ss_storyboard_set(NULL, guard);
    storyboard.source = outputs->result_path;
    if (!clear_folder(outputs, STORYBOARD_SUFFIX, &storyboard, error))
        return false;
    const OutputSet clips = ss_clips_set(NULL, guard);
    return clear_folder(outputs, CLIPS_SUFFIX, &clips, error);
}

void ss_remove_unfinished(const char *folder, const char *name) {
    g_autofree char *list = ss_store_file_list(folder, name), *stem = ss_store_output(folder, name, "");
    g_autofree char *parent = g_path_get_dirname(stem);
    ss_folder_remove_unfinished(parent, list);
    static const char *const SUFFIXES[] = {STORYBOARD_SUFFIX, CLIPS_SUFFIX};
    for (size_t i = 0; i < SS_COUNT(SUFFIXES); i++) {
        g_autofree char *path = g_strconcat(stem, SUFFIXES[i], NULL);
        ss_folder_remove_unfinished(path, NULL);
        rmdir(path);
    }
}

bool ss_has_output(const char *folder, const char *name, const char *suffix) {
    const char *inside = NULL;
    if (strcmp(suffix, STORYBOARD_SUFFIX) == 0)
        inside = STORYBOARD_PAGE;
    else if (strcmp(suffix, CLIPS_SUFFIX) == 0)
        inside = JSON_MANIFEST;
    g_autofree char *output = ss_store_output(folder, name, suffix), *path = g_build_filename(output, inside, NULL);
    return access(path, F_OK) == 0;
}
