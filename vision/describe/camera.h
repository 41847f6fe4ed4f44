/* Estimates how the camera moves in a shot. For each pair of pictures, every zone of the picture has a table of votes
 * for how far its edges shifted (compute/maths/motion.h). The tables give one CameraStep, and a shot's steps add up to
 * a CameraPath. */
#pragma once

#include "compute/maths/motion.h"
#include "shotseg.h"

/* Pan is to the right, in picture widths; tilt is upwards, in picture heights; zoom is the logarithm of the
 * magnification. */
enum { AXIS_PAN, AXIS_TILT, AXIS_ZOOM, AXES };

typedef struct {
    double along[AXES];
} CameraStep;

/* The step that most zones vote for. False if none stands out, as in a blank or blurred picture. Unless `as_published`,
 * it is also false for noise, and stripes get no movement along them. */
bool ss_camera_step(const MotionCounts *counts, Extent size, bool as_published, CameraStep *step);

/* A shot's steps. Starts zeroed. */
typedef struct {
    CameraStep net;
    CameraStep travel; /* distance covered in any direction; a reversal within a second is shake, and cancels */
    CameraStep recent; /* the net movement in the current second */
    double seconds, recent_seconds;
    double lost_seconds; /* time for which no step could be measured */
} CameraPath;

void ss_camera_add(CameraPath *path, CameraStep step, double seconds);

/* Whichever moves the picture most; unknown if the camera was lost for half the time. */
shotseg_camera_move ss_camera_move(const CameraPath *path, Extent size);
