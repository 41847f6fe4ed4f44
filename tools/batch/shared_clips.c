#include "tools/batch/shared_clips.h"

#include "base/walk.h"
#include "export/clips/manifest.h"
#include "export/clips/shards/series.h"
#include "job/outputs.h"
#include "tools/batch/names.h"
#include "tools/batch/store.h"

static bool save_manifest(const shotseg_context *context, json_t *manifest, const char *path, shotseg_error *error) {
    const OutputSet set = ss_clips_set(NULL, ss_context_guard(context, NULL));
    OutputFolder folder;
    if (!ss_folder_open(&folder, path, &set, error))
        return false;
    bool saved = ss_write_manifests(&folder, manifest, error);
    if (saved)
        saved = ss_folder_commit(&folder, error);
    ss_folder_close(&folder);
    return saved;
}

/* A video's name in the batch is unique, which its file's name need not be. */
bool ss_make_shared_clips(const BatchPlan *plan, shotseg_context *context, const Record *record, shotseg_result *result,
                          const char *folder, shotseg_error *error) {
    context->settings.split.video_name = record->name;
    json_auto_t *manifest = ss_make_clips(context, result, plan->webdataset, error);
    context->settings.split.video_name = NULL;
    if (!manifest)
        return false;
    return save_manifest(context, manifest, folder, error);
}

bool ss_is_own_shard(const BatchPlan *plan, const char *path) {
    const ShardSeries *series = plan->settings.split.series;
    g_autofree char *name = g_path_get_basename(path);
    if (!series || ss_shard_number(series, name) < 0)
        return false;
    g_autofree char *folder = g_path_get_dirname(path), *own_folder = g_path_get_dirname(series->path);
    return ss_same_path(folder, own_folder);
}

bool ss_has_shared_clips(const BatchPlan *plan, const Record *record) {
    if (ss_series_has_source(plan->settings.split.series, record->source))
        return true;
    g_autofree char *folder = ss_store_output(plan->folder, record->name, CLIPS_SUFFIX);
    g_autofree char *path = g_build_filename(folder, JSON_MANIFEST, NULL);
    json_auto_t *manifest = json_load_file(path, 0, NULL);
    return manifest && json_array_size(json_object_get(manifest, "clips")) == 0;
}
