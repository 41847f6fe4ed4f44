/* Takes a video's reduced pictures through a backend to the classifier, in batches.
 *
 * A batch is filled, measured, scored by the networks, and then classified. The team's threads do the two stages in the
 * middle, each on another batch, while the caller's thread does the other two. The default profile's pictures first go
 * through a Stepper. The paper's method measures every frame, whole. */
#pragma once

#include "base/team.h"
#include "classifier/classifier.h"
#include "compute/backend.h"

typedef struct Measurer Measurer;

typedef struct {
    const Profile *profile;
    const Backend *backend;
    void *backend_state;
    Team *team;
    Classifier *classifier;
} MeasurerSettings;

/* How many frames around a range are needed to find there what a whole run would. */
typedef struct {
    int before, after;
} RangeLead;
RangeLead ss_range_lead(const Profile *profile, shotseg_ratio frame_rate);

/* NULL if memory ran out. What the settings point to must outlive it, since the team may be at work between calls. */
Measurer *ss_measurer_open(const MeasurerSettings *settings);
void ss_measurer_close(Measurer *measurer);

/* Needs the frame's position, side and keyframe. The picture must stay until the next ss_measurer_release. */
bool ss_measurer_add(Measurer *measurer, Picture picture, FrameFacts frame, shotseg_error *error);

/* Lets go of the pictures added so far. With `catch_up` nothing waits for a batch to fill, which suits a slow source.
 */
bool ss_measurer_release(Measurer *measurer, bool catch_up, shotseg_error *error);

/* After the last frame. It classifies all that is left. */
bool ss_measurer_finish(Measurer *measurer, shotseg_error *error);
