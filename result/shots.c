#include "result/shots.h"

#include <jansson.h>
#include <math.h>

bool ss_shot_omitted(const shotseg_result *result, size_t shot) {
    return shot < result->shots.count && result->shots.items[shot].omitted;
}

size_t ss_next_shot(const shotseg_result *result, size_t from) {
    while (ss_shot_omitted(result, from))
        from++;
    return from;
}

size_t ss_shot_at(const shotseg_result *result, int64_t frame) {
    size_t low = 0;
    for (size_t high = result->shots.count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (result->shots.items[middle].end.frame <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const shotseg_transition *ss_shot_opening(const shotseg_result *result, size_t shot) {
    return shot ? shotseg_result_transition(result, shot - 1) : NULL;
}

shotseg_span ss_shot_interior(const shotseg_result *result, size_t shot) {
    const shotseg_transition *before = ss_shot_opening(result, shot), *after = shotseg_result_transition(result, shot);
    const shotseg_shot *own = &result->shots.items[shot];
    const shotseg_position start = before && before->end.frame >= own->start.frame ? before->end : own->start;
    const shotseg_position end = after && after->start.frame <= own->end.frame ? after->start : own->end;
    return (shotseg_span){start, end.frame < start.frame ? start : end};
}

shotseg_span ss_result_span(const shotseg_result *result) {
    if (!result->shots.count)
        return (shotseg_span){0};
    return (shotseg_span){result->shots.items[0].start, result->shots.items[result->shots.count - 1].end};
}

bool ss_keeps_steady_rate(const shotseg_result *result) {
    const shotseg_video *video = &result->video;
    const double frames_by_time = video->duration * ss_ratio_value(video->frame_rate);
    const bool ends_in_step = video->frames && fabs(frames_by_time - (double)video->frames) < 0.25;
    return ends_in_step && !video->variable_rate && result->complete;
}

BoundarySums ss_boundary_sums(const shotseg_result *result) {
    BoundarySums sums = {0};
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        sums.frames = 31 * (31 * sums.frames + (uint32_t)shot->start.frame) + (uint32_t)shot->end.frame;
        sums.times = 31 * (31 * sums.times + (uint32_t)shot->start.pts) + (uint32_t)shot->end.pts;
    }
    return sums;
}

static bool append(shotseg_result *result, shotseg_shot shot) {
    const shotseg_transition cut = {shot.start, shot.start, 1, SHOTSEG_CUT};
    if (result->shots.count && !SS_APPEND(result->transitions, cut))
        return false;
    return SS_APPEND(result->shots, shot);
}

bool ss_result_add_shot(shotseg_result *result, shotseg_shot shot) {
    const shotseg_position reached = result->shots.count ? ss_result_span(result).end : shot.start;
    if (reached.frame == shot.start.frame)
        shot.start = reached;
    else if (!append(result, (shotseg_shot){reached, shot.start, .omitted = true}))
        return false;
    return append(result, shot);
}

shotseg_ratio ss_standard_rate(double rate, double tolerance) {
    static const shotseg_ratio RATES[] = {{24000, 1001}, {24, 1},  {25, 1},       {30000, 1001}, {30, 1},
                                          {48000, 1001}, {48, 1},  {50, 1},       {60000, 1001}, {60, 1},
                                          {100, 1},      {120, 1}, {120000, 1001}};
    shotseg_ratio nearest = {0};
    for (size_t i = 0; i < SS_COUNT(RATES); i++) {
        const double distance = fabs(rate / ss_ratio_value(RATES[i]) - 1);
        if (distance <= tolerance) {
            tolerance = distance;
            nearest = RATES[i];
        }
    }
    return nearest;
}

bool ss_stops_early(const shotseg_result *result) {
    json_auto_t *settings = json_loads(result->settings, 0, NULL);
    return json_number_value(json_object_get(settings, "end_frame")) > 0 ||
           json_number_value(json_object_get(settings, "end_time")) > 0;
}

double ss_player_time(const shotseg_video *video, shotseg_position position) {
    const double lead = (double)video->first_pts * ss_ratio_value(video->time_base) - video->clock_start;
    return position.time + (lead > 2e-6 ? fmin(lead, 1e9) : 0); /* the clock's start is stored to the microsecond */
}
