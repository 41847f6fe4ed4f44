#include "classifier/track.h"

#include <stdlib.h>

bool ss_track_add_frame(Track *track, int64_t pts) {
    return SS_APPEND(track->pts, pts);
}

bool ss_track_add_step(Track *track, int64_t first_frame, Shade shade, Margins margins) {
    if (!SS_APPEND(track->shades, shade))
        return false;
    if (!SS_APPEND(track->margins, margins))
        return false;
    return SS_APPEND(track->starts, (int32_t)first_frame);
}

bool ss_track_end(Track *track, int64_t pts) {
    track->ended = true;
    return ss_track_add_frame(track, pts);
}

void ss_track_free(Track *track) {
    free(track->pts.items);
    free(track->starts.items);
    free(track->shades.items);
    free(track->margins.items);
}

int64_t ss_step_start(const Track *track, int64_t step) {
    if (step < ss_step_count(track))
        return track->starts.items[step];
    return track->ended ? (int64_t)track->pts.count - 1 : track->starts.items[track->starts.count - 1];
}

int64_t ss_step_at(const Track *track, int64_t frame) {
    int64_t low = 0, high = ss_step_count(track) - 1;
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (track->starts.items[middle] <= frame)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

shotseg_position ss_track_position(const Track *track, int64_t frame) {
    return ss_position(track->first_frame + frame, track->pts.items[frame], track->time_base);
}

double ss_step_seconds(const Track *track, int64_t from, int64_t to) {
    const int64_t ticks = track->pts.items[ss_step_start(track, to)] - track->pts.items[ss_step_start(track, from)];
    return (double)ticks * track->time_base.num / track->time_base.den;
}
