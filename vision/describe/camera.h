/* The camera's move, from the displacement tables of pairs of frames. */
#pragma once

#include "compute/maths/motion.h"
#include "shotseg.h"

/* Pan is to the right, in picture widths; tilt is upwards, in picture heights; zoom is the logarithm of the
 * magnification. */
enum { AXIS_PAN, AXIS_TILT, AXIS_ZOOM, AXES };

typedef struct {
    double along[AXES];
} CameraStep;

/* The step that most zones vote for. False if none stands out, as in a blank or blurred picture. */
bool ss_camera_step(const MotionCounts *counts, Extent size, CameraStep *step);

/* A shot's steps. Starts zeroed. */
typedef struct {
    CameraStep net;
    CameraStep travel; /* there and back both count, but not within a second, which is shake */
    CameraStep recent;
    double seconds, recent_seconds;
    double lost_seconds; /* between pictures that gave no step */
} CameraPath;

void ss_camera_add(CameraPath *path, CameraStep step, double seconds);

/* Whichever moves the picture most; unknown if the camera was lost for half the time. */
shotseg_camera_move ss_camera_move(const CameraPath *path, Extent size);
