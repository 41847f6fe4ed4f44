/* shotseg-clips/1: manifest.json and manifest.csv, which list the clips of every video in a folder. */
#pragma once

#include "export/clips/clips.h"

#define JSON_MANIFEST "manifest.json"
#define CSV_MANIFEST "manifest.csv"

/* A new manifest of this split alone; NULL if memory ran out. */
json_t *ss_manifest_json(const Split *split);

/* Stages both files, with the clips of `own` after those that the folder holds of other videos. It locks the folder. */
bool ss_write_manifests(OutputFolder *folder, json_t *own, shotseg_error *error);

/* For an OutputSet: takes the files that a manifest names as shotseg's. */
void ss_adopt_clips(OutputFolder *folder, void *unused);

/* The reverse of ss_set_path(). For g_free(). */
char *ss_path_in_json(const json_t *object, const char *key);
