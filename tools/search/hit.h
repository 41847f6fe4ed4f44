/* A shot that a search has found. */
#pragma once

#include "export/lists/shot_words.h"

/* It owns none of its texts. */
typedef struct {
    const char *result, *video; /* paths from the working folder; the video is "" if the result names none */
    size_t shot;                /* from 0 */
    int64_t start_frame, end_frame;
    double start_time, end_time;
    ClockTime start_timecode, end_timecode; /* "" unless the video has timecode */
    const char *words[WORDS_FIELDS];
} Hit;

/* All but the paths. It points into `words`. */
Hit ss_hit_of(const shotseg_result *result, const EditClock *clock, size_t shot, const ShotWords *words);

/* Its timecode if it has one, and otherwise the time from the video's start. */
ClockTime ss_hit_start(const Hit *hit);

/* The line of its words that has the most of a query, shortened to about `length` characters. For g_free(). */
char *ss_hit_excerpt(const Hit *hit, const GArray *query, long length);
