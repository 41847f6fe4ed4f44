/* The samples that a clip's blur, movement, overlay and hash are made of.
 *
 * A detection that keeps its scores takes two kinds, each about five times a second, and puts them into the result's
 * log. vision/measures/ says how. They are whole numbers, so they come back from JSON as they went. */
#pragma once

#include "result/result.h"

#include <jansson.h>

/* A sample counts a share from 0 to 1 in so many parts. */
enum { SAMPLE_UNITS = 50000 };

static inline uint16_t ss_to_sample_units(double share) {
    return (uint16_t)SS_CLAMP(share * SAMPLE_UNITS + 0.5, 0, SAMPLE_UNITS);
}

/* Whether one of the frames from `start` to before `end` was scanned. */
bool ss_has_scan(const FrameLog *log, int64_t start, int64_t end);

/* Keeps the scans in order. False if memory ran out. */
bool ss_insert_scan(FrameLog *log, ScanSample sample);

/* Sets the measures of a clip that has its span and its shot. The log may be NULL. */
void ss_measure_from_samples(shotseg_clip *clip, const shotseg_result *result, const FrameLog *log);

/* Adds the samples to the object of a log's scores. False if memory ran out. */
bool ss_save_samples(json_t *scores, const FrameLog *log);
/* The reverse, for a log that has its notes. False if they do not fit those, or memory ran out. */
bool ss_read_samples(FrameLog *log, const json_t *scores);
