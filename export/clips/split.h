/* A clip for each shot, with manifest.json and manifest.csv, in one folder; or as samples of a WebDataset shard. */
#pragma once

#include "base/output/folder.h"
#include "base/progress.h"
#include "export/clips/clip_shape.h"
#include "export/lists/selection.h"
#include "result/ranges.h"

typedef enum { CONTAINER_MP4, CONTAINER_MOV, CONTAINER_MKV } Container;

typedef struct {
    const char *name; /* a template without the extension; NULL for $VIDEO_NAME-Scene-$SCENE_NUMBER */
    Container container;
    bool copy;           /* cut at keyframes without re-encoding */
    const char *encoder; /* one of FFmpeg's; NULL lets the source decide */
    const char *preset;  /* NULL for veryfast */
    int crf;
    const char *pixel_format; /* one of FFmpeg's; NULL lets the source decide */
    bool no_audio;
    bool keep_location; /* copy the tags that say where the video was recorded */
    ClipShape shape;
    double shard_megabytes;     /* above 0, a tar becomes a series of shards of at most this size */
    struct ShardSeries *series; /* what those hold, for a caller that splits many videos into them; or NULL */
    const char *video_name;     /* for $VIDEO_NAME; NULL for the file's own */
    RangeLimits limits;
    Selection selection;
    OutputGuard guard;
    bool owns_folder; /* it is for this video alone, so earlier clips there are replaced unasked */
    int threads;      /* 0 for all that may be used */
    Progress watch;
} SplitSettings;

#define SPLIT_SETTINGS_INIT \
    { .crf = 18 }

/* Whether clips that are sent to this path go into a shard: it ends in .tar, and is no folder. */
bool ss_names_webdataset(const char *path);

/* Reads the video at result->video.path. Makes the folder if need be; on failure, leaves it as it was.
 * Returns the manifest, which the caller releases with json_decref(), or NULL. */
json_t *ss_split(const shotseg_result *result, const SplitSettings *settings, const char *folder, shotseg_error *error);

/* The clips that it would write, as the manifest lists them, without `--copy`'s extra frames. NULL on failure. */
json_t *ss_split_preview(const shotseg_result *result, const SplitSettings *settings, shotseg_error *error);

/* The first $WORD of a name template that means nothing, for g_free(); NULL if there is none. */
char *ss_unknown_name_field(const char *template_text);

#define CLIP_NAME_FIELDS                                                                                           \
    "$VIDEO_NAME, $SCENE_NUMBER, $TITLE, $PART, $START_FRAME, $END_FRAME, $START_TIME, $END_TIME, $START_PTS and " \
    "$END_PTS"

/* Refuses settings that no video could be split with. */
bool ss_check_split_settings(const SplitSettings *settings, shotseg_error *error);

/* The refusals that can be made before a long detection. `place` (see ss_source_open) may be NULL. */
bool ss_split_check(const shotseg_video *place, const SplitSettings *settings, const char *folder,
                    shotseg_error *error);

/* A video's clips and the manifests, as their folder's list knows them. A NULL video stands for all in the folder. */
OutputSet ss_clips_set(const shotseg_video *video, OutputGuard guard);
