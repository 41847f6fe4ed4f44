/* Takes a video's small pictures through the steps that a detection would make of them, so that the networks learn
 * from what they will see: the content alone, at an even pace. */
#pragma once

#include "classifier/classifier.h"
#include "tools/training/labels.h"

/* A video in memory, at its profile's size. */
typedef struct {
    const Profile *profile;
    const uint8_t *pictures;
    const double *times;
    int frames;
} SmallVideo;

static const shotseg_ratio SMALL_VIDEO_TIME_BASE = {1, 1000000};

/* Of a frame, or of the video's end. */
shotseg_position ss_small_video_position(const SmallVideo *video, int frame);

/* Either callback returns false to stop. `on_frame` may be NULL, and gets each frame before its step comes. */
typedef struct {
    bool (*on_frame)(void *user, const FrameFacts *frame);
    bool (*on_step)(void *user, const uint8_t *picture, const StepFacts *step);
    void *user;
} StepVisitor;

/* False if a callback stopped it, or memory ran out. In the paper's profile a step is a whole frame, and only its
 * first frame and its milliseconds are set. */
bool ss_visit_steps(const SmallVideo *video, StepVisitor visitor);

/* In place of the first frame of a step that is only context. */
enum { CONTEXT_STEP = -1 };

/* The labels of a video, counted in its steps, of which `first_frames` has one each. Context is labelled `ignore`. */
GArray *ss_labels_in_steps(const GArray *labels, const int32_t *first_frames, int count);
