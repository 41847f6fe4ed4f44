/* Stands in for this folder in a build without libarchive. No series opens, so the other functions are never reached.
 */
#include "base/error.h"
#include "export/clips/shards/webdataset.h"

static bool refuse(const char *path, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: this shotseg was built without libarchive, so writes no tar",
                   path);
}

ShardSeries *ss_series_open(const char *path, bool numbered, shotseg_error *error) {
    (void)numbered;
    refuse(path, error);
    return NULL;
}

void ss_series_close(ShardSeries *series) {
    (void)series;
}

bool ss_series_update(ShardSeries *series, shotseg_error *error) {
    return refuse(series->path, error);
}

bool ss_series_has_source(const ShardSeries *series, const char *source) {
    (void)series;
    (void)source;
    return false;
}

int ss_shard_number(const ShardSeries *series, const char *name) {
    (void)series;
    (void)name;
    return -1;
}

bool ss_check_webdataset(const ShardSeries *series, const shotseg_video *video, const SplitSettings *settings,
                         const Split *split, shotseg_error *error) {
    (void)video;
    (void)settings;
    (void)split;
    return refuse(series->path, error);
}

bool ss_add_to_webdataset(ShardSeries *series, const Split *split, json_t *manifest, shotseg_error *error) {
    (void)split;
    (void)manifest;
    return refuse(series->path, error);
}
