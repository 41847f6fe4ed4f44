/* Questions about a result's shots that several outputs ask, and building one shot by shot. */
#pragma once

#include "result/result.h"

/* A stretch that a shot list left out, as when a row was deleted. It keeps the shots tiling and is in no output. */
bool ss_shot_omitted(const shotseg_result *result, size_t shot);

/* Loops over the indices of the shots that are not omitted. */
#define FOR_EACH_SHOT(index, result)                                              \
    for (size_t index = ss_next_shot(result, 0); (index) < (result)->shots.count; \
         (index) = ss_next_shot(result, (index) + 1))
size_t ss_next_shot(const shotseg_result *result, size_t from);

/* The index of the shot that holds a frame, or of the nearest. */
size_t ss_shot_at(const shotseg_result *result, int64_t frame);

/* The transition before a shot; NULL for the first. */
const shotseg_transition *ss_shot_opening(const shotseg_result *result, size_t shot);

/* A shot without the mixed frames of the transitions around it. It may be empty. */
shotseg_span ss_shot_interior(const shotseg_result *result, size_t shot);

/* From the first shot's start to the last one's end. */
shotseg_span ss_result_span(const shotseg_result *result);

/* Whether its detection was told to stop at some frame or time, so that the video may go on. */
bool ss_stops_early(const shotseg_result *result);

/* Whether every frame's time follows from its number. */
bool ss_keeps_steady_rate(const shotseg_result *result);

/* Checksums of where the shots start and end. Other results are saved with them, so that loading can notice frames that
 * were edited without their times. */
typedef struct {
    uint32_t frames, times;
} BoundarySums;
BoundarySums ss_boundary_sums(const shotseg_result *result);

/* Adds a shot after a cut, and an omitted one for any gap before it. False if memory ran out. */
bool ss_result_add_shot(shotseg_result *result, shotseg_shot shot);

/* The usual video rate nearest to `rate`, if it is within the relative `tolerance`; otherwise 0/0. */
shotseg_ratio ss_standard_rate(double rate, double tolerance);

static inline double ss_ratio_value(shotseg_ratio ratio) {
    return (double)ratio.num / ratio.den;
}

/* Whether --frame-rate has given the frames other times than a player would. */
static inline bool ss_is_retimed(const shotseg_video *video) {
    const shotseg_ratio own = video->file_frame_rate, used = video->frame_rate;
    return own.num && (int64_t)own.num * used.den != (int64_t)used.num * own.den;
}

/* What a player's seconds must be multiplied by to give the result's. It is 1 unless the video is retimed. */
static inline double ss_retiming(const shotseg_video *video) {
    return ss_is_retimed(video) ? ss_ratio_value(video->file_frame_rate) / ss_ratio_value(video->frame_rate) : 1;
}

/* In seconds by a player's clock, which starts before the picture if the sound does. */
double ss_player_time(const shotseg_video *video, shotseg_position position);
