/* Choosing the frames that stand for a shot: sharp, well exposed, typical, and outside the transitions. */
#pragma once

#include "export/pictures/image.h"
#include "result/frame_log.h"

enum { MAX_CANDIDATES = 5 };

typedef struct {
    size_t shot;
    int number; /* within the shot, from 1 */
    /* Frame numbers, rising. There is one if the log has scores; otherwise several are decoded and compared. */
    int64_t candidates[MAX_CANDIDATES];
    int candidate_count;
    shotseg_position position; /* of the one taken */
    int width, height;
    uint32_t colour; /* its mean, as 0xRRGGBB */
} Still;

typedef SS_LIST(Still) Stills;

/* Up to `per_shot` for each shot that is not omitted, one from each equal part of it. False if memory ran out. */
bool ss_plan_stills(Stills *stills, const shotseg_result *result, const FrameLog *log, int per_shot);

/* Gives each shot the still that a person has chosen for it, if any. */
void ss_take_chosen_stills(Stills *stills, const shotseg_result *result);

typedef struct {
    int64_t start, end;
} FrameRange;

FrameRange ss_part_of(FrameRange whole, int index, int parts);

/* How well a measured frame stands for a part of a shot, given that part's standard. Higher is better. */
FrameNote ss_part_standard(const FrameLog *log, FrameRange part);
double ss_frame_quality(const FrameLog *log, FrameRange part, const FrameNote *standard, int64_t frame);

/* The brightness, contrast and sharpness of a small RGB picture. */
FrameNote ss_measure_picture(const Bitmap *picture);

/* The index of the best of a still's measured candidates. */
int ss_best_candidate(const FrameNote *notes, int count);
