#include "vision/describe/motion.h"

#include "base/list.h"

#include <stdlib.h>

static const double OFTEN = 0.1; /* a cell joins a region if it moves in more than this share of a shot's pairs */

bool ss_motion_prepare(Runner *runner, const uint8_t *pair, Extent size, MotionWork *work, shotseg_error *error) {
    if (!ss_edges_prepare(runner, EDGES_SOBEL, size, 2, &work->planes, error))
        return false;
    runner->kernels->copy(&runner->launch, work->planes.gray, pair, 2 * area_of(size));
    work->job = (MotionJob){size, work->planes.peaks, work->planes.edges, ss_runner_take(runner, sizeof(MotionCounts))};
    return ss_runner_ready(runner, error);
}

void ss_motion_run(const Runner *runner, const MotionWork *work) {
    ss_edges_run(runner, EDGES_SOBEL, &work->planes);
    runner->kernels->count_motion(&runner->launch, &work->job);
}

bool ss_count_motion(Runner *runner, const uint8_t *pair, Extent size, MotionCounts *counts, shotseg_error *error) {
    MotionWork work;
    if (!ss_motion_prepare(runner, pair, size, &work, error))
        return false;
    ss_motion_run(runner, &work);
    return ss_runner_fetch(runner, counts, work.job.counts, sizeof *counts, error);
}

void ss_activity_add(Activity *activity, const MotionCounts *counts, Extent size, double sensitivity) {
    const double least_density = 0.16 * pow(1.0 / 32, sensitivity);
    for (int cell = 0; cell < DENSITY_CELLS; cell++) {
        const Box box = density_cell(size, cell);
        activity->moving[cell] += counts->changes[cell] > least_density * box.width * box.height;
    }
    activity->pairs++;
}

double ss_activity_amount(const Activity *activity) {
    double sum = 0;
    for (int cell = 0; cell < DENSITY_CELLS; cell++)
        sum += activity->moving[cell];
    return sum / SS_MAX(activity->pairs, 1) / DENSITY_CELLS;
}

/* Clears the patch that touches a cell, and widens the box over it. */
static void take_patch(bool *waiting, int x, int y, Box *box) {
    if (x != within(x, DENSITY_SIDE) || y != within(y, DENSITY_SIDE) || !waiting[y * DENSITY_SIDE + x])
        return;
    waiting[y * DENSITY_SIDE + x] = false;
    const int left = SS_MIN(box->x, x), top = SS_MIN(box->y, y);
    *box = (Box){left, top, SS_MAX(box->x + box->width, x + 1) - left, SS_MAX(box->y + box->height, y + 1) - top};
    for (int i = 0; i < 9; i++)
        take_patch(waiting, x + i % 3 - 1, y + i / 3 - 1, box);
}

int ss_activity_regions(const Activity *activity, Box regions[DENSITY_CELLS]) {
    bool waiting[DENSITY_CELLS];
    for (int cell = 0; cell < DENSITY_CELLS; cell++)
        waiting[cell] = activity->moving[cell] > OFTEN * activity->pairs;
    int count = 0;
    for (int cell = 0; cell < DENSITY_CELLS; cell++)
        if (waiting[cell]) {
            regions[count] = (Box){cell % DENSITY_SIDE, cell / DENSITY_SIDE, 1, 1};
            take_patch(waiting, regions[count].x, regions[count].y, &regions[count]);
            count++;
        }
    qsort(regions, count, sizeof *regions, larger_box_first);
    return count;
}
