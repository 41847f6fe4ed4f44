/* What the parts of `split` share. */
#pragma once

#include "base/output/folder.h"
#include "export/clips/split.h"
#include "export/lists/timecode.h"
#include "result/frame_log.h"

typedef struct {
    char *name; /* within the folder */
    size_t shot;
    shotseg_clip range;  /* its measures and its part, and the shot that it is named after */
    shotseg_span wanted; /* what was asked for */
    shotseg_span held;   /* what the file holds, which is more only for a copy */
    int width, height;   /* of its pictures, once it is encoded */
    char *staged;        /* where it is being made */
} Clip;

typedef struct {
    const shotseg_result *result;
    const SplitSettings *settings;
    OutputFolder *folder;
    SS_LIST(Clip) clips;
    SS_LIST(size_t) left_out; /* the shots, as clips are named after them, that gave none */
    json_t *warnings;         /* an object whose keys are the sentences; may be NULL */
    FrameLog own_times;       /* read for the plan, if that needed times which the result lacks */
    EditClock clock;
    int proxy_side;             /* for a proxy, the most pixels a side; otherwise 0 */
    struct ShardSeries *series; /* the shards that take the clips, or NULL; `folder` is then the one that holds them */
    bool as_shown;              /* the pictures are encoded as a player shows them, so need no side data */
} Split;

/* Fills `clips`, with their names, and `left_out`. */
bool ss_plan_clips(Split *split, shotseg_error *error);
bool ss_name_clips(Split *split, shotseg_error *error);

/* The times and keyframes of all the shots' frames; NULL if they are not known. */
const FrameLog *ss_split_times(const Split *split);

/* How many frames an encoded clip has. */
int64_t ss_clip_frames(const Split *split, const Clip *clip);

/* Frees the lists and the warnings. */
void ss_split_free(Split *split);

bool ss_encode_clips(Split *split, shotseg_error *error);
bool ss_copy_clips(Split *split, shotseg_error *error);

/* Notes something that the clips lack, once however often it is said. */
void ss_split_warn(Split *split, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Reports progress at a frame of the video. */
bool ss_split_carry_on(const Split *split, int64_t frame, shotseg_error *error);
