/* What a result holds, for the code that makes, edits and writes one.
 *
 * Its strings and descriptions lie in its arena and never change. A shot or a transition is therefore a plain value: to
 * change a title, store the new text in the arena and point to it. JSON appears only in result/json.h and
 * result/saved/. */
#pragma once

#include "base/arena.h"
#include "base/digest.h"
#include "base/list.h"
#include "shotseg.h"

enum { SEGMENT_TYPES = SHOTSEG_SEGMENT_CREDITS + 1 };

typedef struct {
    int64_t pts;
    float brightness, contrast, sharpness;
    float cbm, lbm, cut_score, gradual_score, motion;
    bool keyframe;
    bool ready; /* a still of it was made during the detection */
} FrameNote;

/* See result/samples.h. The measures are in SAMPLE_UNITS. */
typedef struct {
    uint32_t frame;
    uint16_t blur, overlay;
} ScanSample;

typedef struct {
    uint32_t frame;
    uint16_t distance; /* that things have moved since the sample before, in longer sides of the picture */
    uint64_t hash;
} PictureSample;

/* Starts zeroed. See result/frame_log.h. */
typedef struct {
    int64_t first; /* the frame of the first note */
    SS_LIST(FrameNote) notes;
    bool measured; /* otherwise only pts and keyframe are set */
    SS_LIST(ScanSample) scans;
    SS_LIST(PictureSample) pictures;
} FrameLog;

typedef SS_LIST(shotseg_span) Spans;

/* Starts zeroed. See result/near_misses.h. */
typedef struct {
    enum {
        NEAR_MISSES_UNKNOWN, /* as in a list from another program */
        NEAR_MISSES_OWN,     /* from the detection that made the result */
        NEAR_MISSES_BORROWED /* from a later one; these give risks, but divide no range and are not saved */
    } origin;
    SS_LIST(shotseg_transition) list; /* in order of their starts; they may overlap */
    int64_t longest;                  /* the most frames that any has */
} NearMisses;

/* How a result was loaded. All zero for one that was detected. */
typedef struct {
    const char *path;     /* as it was given; NULL for bytes without a name */
    ContentDigest digest; /* of the JSON that was read; "" for a CSV */
    bool video_unchecked; /* its video has yet to be found, and compared with the shots */
    bool described_since; /* the shots have been described since it was loaded */
    /* Of a CSV, until it is tied to a video: */
    double time_tolerance; /* by how many seconds its times may have been rounded */
    bool rate_assumed;     /* it gave no times */
} ResultOrigin;

struct shotseg_result {
    Arena *arena;
    shotseg_video video;
    bool complete;
    bool edited; /* corrected by a person */
    SS_LIST(shotseg_shot) shots;
    SS_LIST(shotseg_transition) transitions; /* transition i divides shots i and i + 1 */
    Spans blanks;                            /* of black or white frames, in order and without overlap */
    NearMisses near_misses;
    Spans damage;
    SS_LIST(const char *) warnings;
    bool segments_sought;
    SS_LIST(shotseg_segment) segments; /* in order, and without overlap */
    SS_LIST(shotseg_scene) scenes;     /* see result/scenes.h */
    Spans dismissed;                   /* where a person has said that there is no transition */
    const char *settings;              /* written and read by job/options/saved.h */
    shotseg_run_report run;
    const char *extra;

    /* These are not saved. */
    FrameLog log; /* empty unless something has needed it */
    ResultOrigin origin;
    char *text;                       /* the last that was handed to a caller */
    struct AVBufferRef *early_stills; /* made during its detection, or NULL */
    struct AVBufferRef *kept_frames;  /* likewise */
    SS_LIST(shotseg_clip) chosen;     /* one for each shot, if the shots were loaded from a list of clips */
};

/* An empty, complete result. Both give NULL if memory ran out. */
shotseg_result *ss_result_new(void);
shotseg_result *ss_result_clone(const shotseg_result *result);

/* `AUTO_RESULT *result = ...` frees the result at the end of its block. */
#define AUTO_RESULT __attribute__((cleanup(ss_result_clear))) shotseg_result
static inline void ss_result_clear(shotseg_result **result) {
    shotseg_result_free(*result);
    *result = NULL;
}

/* These are false if memory ran out. */

/* Points `field` to a copy of `text`, which may be NULL. */
bool ss_result_set_text(shotseg_result *result, const char **field, const char *text);
/* Copies the description with its strings. The `extra` stays, unless the new one has its own. */
bool ss_result_set_video(shotseg_result *result, const shotseg_video *video);
bool ss_result_warn(shotseg_result *result, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline shotseg_position ss_position(int64_t frame, int64_t pts, shotseg_ratio time_base) {
    return (shotseg_position){frame, pts, (double)pts * time_base.num / time_base.den};
}

/* False if no type has that name. */
bool ss_transition_type_named(const char *name, shotseg_transition_type *type);

/* Such as "pan"; NULL for SHOTSEG_MOVE_UNSTATED and past the last. */
const char *ss_camera_move_name(size_t move);
