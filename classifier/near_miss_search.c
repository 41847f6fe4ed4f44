#include "classifier/near_miss_search.h"

#include "result/near_misses.h"

#include <stdlib.h>

/* Chosen in cross-validation, to leave few mixed frames in clean ranges for the frames that it costs. */
static const float CUT_HINT = 0.03f, MIX_HINT = 0.05f;
enum {
    MIX_MARGIN = 4,     /* further steps on each side of anything mixed */
    WEAK_MIX_MARGIN = 8 /* on each side of a weak mix, which is often only the middle of an effect */
};

enum { END_STEPS = 12 }; /* up to half a second */

/* About how often a transition reaches well into one side of its fringe. */
static const float FRINGE_CHANCE = 0.05f;

bool ss_note_scores(NearMissSearch *search, const Scores *scores) {
    return SS_APPEND(search->hints, (Hint){scores->cut > CUT_HINT, scores->gradual > MIX_HINT});
}

static bool note_steps(NearMissSearch *search, const Track *track, Candidate candidate) {
    const int64_t start = ss_step_start(track, candidate.start), end = ss_step_start(track, candidate.end);
    return SS_APPEND(search->found, (Boundary){start, (start + end) / 2, end, candidate.type, candidate.confidence});
}

static Candidate fringe_of(const Track *track, Candidate around, int margin) {
    return (Candidate){SS_MAX(around.start - margin, 0), SS_MIN(around.end + margin, ss_step_count(track)),
                       around.type == SHOTSEG_CUT ? SHOTSEG_OTHER : around.type, FRINGE_CHANCE};
}

bool ss_note_candidate(NearMissSearch *search, const Track *track, Candidate candidate) {
    if (!note_steps(search, track, candidate))
        return false;
    /* Near either end of the video a weak mix is mostly part of a fade, whose length is read from the pictures. */
    const bool at_an_end =
        candidate.start < END_STEPS || (track->ended && candidate.end + END_STEPS > ss_step_count(track));
    if (candidate.type == SHOTSEG_CUT || candidate.confidence <= FRINGE_CHANCE || at_an_end)
        return true;
    return note_steps(search, track, fringe_of(track, candidate, WEAK_MIX_MARGIN));
}

static Hint hint_at(const NearMissSearch *search, int64_t step) {
    return step >= 0 && step < (int64_t)search->hints.count ? search->hints.items[step] : (Hint){0};
}

/* How many steps belong to a fringe, going from `step` in a direction of -1 or 1. A cut score is of a step's start. */
static int64_t fringe_length(const NearMissSearch *search, int64_t step, int direction, bool *mixed) {
    enum { LONGEST_FRINGE = 48 };
    int64_t length = 0;
    for (; length < LONGEST_FRINGE; length++, step += direction) {
        const bool mix = hint_at(search, step).mix;
        if (!mix && !hint_at(search, direction < 0 ? step : step + 1).cut)
            break;
        *mixed |= mix;
    }
    return length;
}

/* Where a picture meets a blank, the edge is exact, however the frames around it score. */
static bool borders_blank(const Track *track, int64_t step) {
    return track->shades.items[step].blank || (step > 0 && track->shades.items[step - 1].blank);
}

static bool note_fringe(NearMissSearch *search, const Track *track, const shotseg_transition *transition) {
    const int64_t start = ss_step_at(track, transition->start.frame - track->first_frame);
    const int64_t end = ss_step_at(track, transition->end.frame - track->first_frame);
    bool mixed = transition->type != SHOTSEG_CUT;
    const int64_t before = fringe_length(search, start - 1, -1, &mixed), after = fringe_length(search, end, 1, &mixed);
    const Candidate raised = {start - before, end + after, transition->type};
    Candidate fringe = fringe_of(track, raised, mixed ? MIX_MARGIN : 0);
    if (borders_blank(track, start))
        fringe.start = start;
    if (borders_blank(track, end))
        fringe.end = end;
    if (fringe.start == start && fringe.end == end)
        return true;
    return note_steps(search, track, fringe);
}

/* Confidences are rounded as they are saved, so that a loaded result has the same clean ranges. */
bool ss_list_near_misses(NearMissSearch *search, const Track *track, int64_t from, int64_t to, shotseg_result *result) {
    for (size_t i = 0; i < result->transitions.count; i++)
        if (!note_fringe(search, track, &result->transitions.items[i]))
            return false;
    for (size_t i = 0; i < search->found.count; i++) {
        const Boundary *found = &search->found.items[i];
        if (found->end <= from || found->start >= to)
            continue;
        const shotseg_transition miss = {ss_track_position(track, SS_MAX(found->start, from)),
                                         ss_track_position(track, SS_MIN(found->end, to)),
                                         round(found->confidence * 1e3) / 1e3, found->type};
        if (!SS_APPEND(result->near_misses.list, miss))
            return false;
    }
    ss_sort_near_misses(&result->near_misses);
    result->near_misses.origin = NEAR_MISSES_OWN;
    return true;
}

void ss_near_miss_search_free(NearMissSearch *search) {
    free(search->found.items);
    free(search->hints.items);
}
