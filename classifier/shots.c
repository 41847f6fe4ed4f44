#include "classifier/shots.h"

#include "classifier/shot_content.h"

static shotseg_position position(const ShotList *list, int64_t frame) {
    return ss_track_position(list->track, frame);
}

static bool too_short(const ShotList *list, int64_t from, int64_t to) {
    return to - from < SS_MAX(list->options->min_shot_frames, 1) ||
           position(list, to).time - position(list, from).time < list->options->min_shot_seconds - 1e-9;
}

/* A shot is blank if most of its clean frames are, and nine in ten are at least dim. */
static shotseg_blank blank_between(const Track *track, int64_t from, int64_t to) {
    if (from >= to)
        return SHOTSEG_NOT_BLANK;
    const int64_t first = ss_step_at(track, from), count = ss_step_at(track, to - 1) + 1 - first;
    int64_t counts[3] = {0}, pictures = 0;
    for (int64_t step = first; step < first + count; step++) {
        counts[track->shades.items[step].blank]++;
        pictures += !track->shades.items[step].dim;
    }
    const shotseg_blank shade = counts[SHOTSEG_BLACK] >= counts[SHOTSEG_WHITE] ? SHOTSEG_BLACK : SHOTSEG_WHITE;
    return pictures <= count / 10 && 2 * counts[shade] > count ? shade : SHOTSEG_NOT_BLANK;
}

static int64_t shot_start(const ShotList *list) {
    const size_t count = list->result->shots.count;
    return count ? list->result->shots.items[count - 1].end.frame - list->track->first_frame : list->from;
}

static int64_t clean_start(const ShotList *list) {
    const size_t count = list->result->transitions.count;
    return count ? list->result->transitions.items[count - 1].end.frame - list->track->first_frame : list->from;
}

/* Ends the current shot at `end`. Its last clean frame is the one before `clean_end`. */
static bool end_shot(ShotList *list, int64_t clean_end, int64_t end) {
    shotseg_result *result = list->result;
    const int64_t start = shot_start(list);
    shotseg_shot shot = {position(list, start), position(list, end),
                         blank_between(list->track, clean_start(list), clean_end)};
    if (list->options->profile == SHOTSEG_PROFILE_DEFAULT) {
        const shotseg_box content = ss_shot_content(list->track, start, end, &result->video, list->options->crop);
        shot.content = ss_arena_copy(result->arena, &content, sizeof content);
        if (!shot.content)
            return false;
    }
    return SS_APPEND(result->shots, shot);
}

static bool emit_held(ShotList *list) {
    const Boundary held = list->held;
    list->held.confidence = 0;
    if (held.confidence == 0)
        return true;
    if (list->to && too_short(list, held.meeting, list->to))
        return SS_APPEND(list->near_misses.found, held);
    const int64_t start = SS_MAX(held.start, list->from), end = list->to ? SS_MIN(held.end, list->to) : held.end;
    const shotseg_transition transition = {position(list, start), position(list, end), held.confidence, held.type};
    if (!end_shot(list, start, held.meeting))
        return false;
    if (!SS_APPEND(list->result->transitions, transition))
        return false;
    if (list->options->on_transition)
        list->options->on_transition(list->options->user, &transition);
    return true;
}

static Boundary in_frames(const Track *track, Boundary boundary) {
    boundary.start = ss_step_start(track, boundary.start);
    boundary.end = ss_step_start(track, boundary.end);
    if (boundary.type == SHOTSEG_FADE)
        boundary.meeting = ss_step_start(track, boundary.meeting);
    else
        boundary.meeting = (boundary.start + boundary.end) / 2;
    return boundary;
}

bool ss_shots_add(ShotList *list, Boundary boundary) {
    const Boundary next = in_frames(list->track, boundary);
    if (too_short(list, shot_start(list), next.meeting) || (list->to && next.meeting >= list->to))
        return SS_APPEND(list->near_misses.found, next);
    if (list->held.confidence > 0 && too_short(list, list->held.meeting, next.meeting)) {
        const Boundary held = list->held;
        if (next.confidence <= held.confidence)
            return SS_APPEND(list->near_misses.found, next);
        list->held = next;
        return SS_APPEND(list->near_misses.found, held);
    }
    if (!emit_held(list))
        return false;
    list->held = next;
    return true;
}

bool ss_shots_settle(ShotList *list, int64_t settled) {
    if (list->held.confidence == 0 || too_short(list, list->held.meeting, ss_step_start(list->track, settled)))
        return true;
    return emit_held(list);
}

static bool list_blanks(ShotList *list) {
    const Track *track = list->track;
    for (int64_t step = 0; step < ss_step_count(track); step++) {
        const int64_t first = step;
        while (step < ss_step_count(track) && track->shades.items[step].blank)
            step++;
        const int64_t start = SS_MAX(ss_step_start(track, first), list->from);
        const int64_t end = SS_MIN(ss_step_start(track, step), list->to);
        if (start < end && !SS_APPEND(list->result->blanks, (shotseg_span){position(list, start), position(list, end)}))
            return false;
    }
    return true;
}

bool ss_shots_finish(ShotList *list) {
    if (!list_blanks(list))
        return false;
    if (!emit_held(list))
        return false;
    if (!ss_list_near_misses(&list->near_misses, list->track, list->from, list->to, list->result))
        return false;
    return end_shot(list, list->to, list->to);
}
