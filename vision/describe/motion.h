/* Measures how much of the picture moves in a shot, and where. The picture is divided into cells, and a cell moves
 * between two pictures if enough of its edge pixels change. */
#pragma once

#include "vision/edges/edges.h"

typedef struct {
    EdgePlanes planes;
    MotionJob job;
} MotionWork;

/* Begins a job on two gray pictures, one after the other, with sides from MOTION_MIN_SIDE to MOTION_MAX_SIDE. */
bool ss_motion_prepare(Runner *runner, const uint8_t *pair, Extent size, MotionWork *work, shotseg_error *error);
void ss_motion_run(const Runner *runner, const MotionWork *work);

bool ss_count_motion(Runner *runner, const uint8_t *pair, Extent size, MotionCounts *counts, shotseg_error *error);

/* The density maps of a shot's pairs of frames. Starts zeroed. */
typedef struct {
    int pairs;
    int moving[DENSITY_CELLS]; /* in how many of them each cell moved */
} Activity;

/* `sensitivity` is from 0 to 1. The higher it is, the fewer changed edges count as motion. */
void ss_activity_add(Activity *activity, const MotionCounts *counts, Extent size, double sensitivity);

/* The share of the picture that moves, on average. */
double ss_activity_amount(const Activity *activity);

/* Boxes, in cells, around the patches that move often; the largest first. Returns how many. */
int ss_activity_regions(const Activity *activity, Box regions[DENSITY_CELLS]);
