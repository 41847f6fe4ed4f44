#include "tools/batch/shared_clips.h"

#include "export/clips/manifest.h"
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
bool ss_make_shared_clips(const BatchPlan *plan, shotseg_context *context, const Record *record,
                          const shotseg_result *result, const char *folder, shotseg_error *error) {
    context->settings.split.video_name = record->name;
    json_auto_t *manifest = ss_make_clips(context, result, plan->webdataset, error);
    context->settings.split.video_name = NULL;
    if (!manifest)
        return false;
    return save_manifest(context, manifest, folder, error);
}

bool ss_has_shared_clips(const BatchPlan *plan, const Record *record) {
    if (g_hash_table_contains(plan->webdataset_sources, record->source))
        return true;
    g_autofree char *folder = ss_store_output(plan->folder, record->name, CLIPS_SUFFIX);
    g_autofree char *path = g_build_filename(folder, JSON_MANIFEST, NULL);
    json_auto_t *manifest = json_load_file(path, 0, NULL);
    return manifest && json_array_size(json_object_get(manifest, "clips")) == 0;
}
