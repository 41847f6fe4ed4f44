/* A line of notes for each frame of a video: when it is shown and, after a detection, how it looks. */
#pragma once

#include "result/result.h"

#include <jansson.h>

/* Adds the next frame. False if memory ran out. */
bool ss_log_frame(FrameLog *log, const shotseg_frame_stats *stats);

/* A new object with a list for each member of the notes; JSON's null unless they are measured. */
json_t *ss_scores_json(const FrameLog *log);
/* Fills a result's empty log from such an object. False if that does not fit its shots, or memory ran out. */
bool ss_read_scores(shotseg_result *result, const json_t *scores);

/* Whether there is a note for every frame of the result's shots. */
bool ss_log_covers(const FrameLog *log, const shotseg_result *result);

static inline const FrameNote *ss_log_note(const FrameLog *log, int64_t frame) {
    return &log->notes.items[frame - log->first];
}

/* Of a logged frame, or of the end of the video. */
shotseg_position ss_log_position(const FrameLog *log, const shotseg_video *video, int64_t frame);

/* The last keyframe at or before a logged frame, or the log's first frame. */
int64_t ss_log_keyframe(const FrameLog *log, int64_t frame);

void ss_log_free(FrameLog *log);
