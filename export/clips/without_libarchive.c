/* Stands in for webdataset.c in a build without libarchive. */
#include "base/error.h"
#include "export/clips/webdataset.h"

static bool refuse(const char *path, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: this shotseg was built without libarchive, so writes no tar",
                   path);
}

bool ss_check_webdataset(const char *path, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error) {
    (void)video;
    (void)settings;
    (void)split;
    return refuse(path, error);
}

bool ss_add_to_webdataset(const char *path, const Split *split, const json_t *manifest, shotseg_error *error) {
    (void)split;
    (void)manifest;
    return refuse(path, error);
}

GHashTable *ss_webdataset_sources(const char *path, shotseg_error *error) {
    refuse(path, error);
    return NULL;
}
