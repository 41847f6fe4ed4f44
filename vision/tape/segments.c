#include "vision/tape/segments.h"

#include "result/segments.h"
#include "result/shots.h"
#include "vision/tape/tape.h"

#include <stdlib.h>

enum { SLACK = 2 }; /* frames by which a transition may miss a segment's end */

typedef struct {
    shotseg_result *result;
    Tape tape;
} Finder;

static bool open_finder(void *state, const void *settings, const Observation *job, shotseg_error *error) {
    (void)settings;
    ((Finder *)state)->result = job->result;
    return job->options->profile == SHOTSEG_PROFILE_DEFAULT ||
           ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--describe segments needs colour, which --profile paper leaves out");
}

static bool add_row(void *state, shotseg_position position, const Row *row, const uint8_t *picture, PictureSize size,
                    shotseg_error *error) {
    (void)row, (void)size;
    return ss_tape_add(&((Finder *)state)->tape, position, (const TapePicture *)picture) || ss_out_of_memory(error);
}

static bool is_one_shot(const shotseg_segment *segment) {
    return segment && (segment->type == SHOTSEG_SEGMENT_SNOW || segment->type == SHOTSEG_SEGMENT_COUNTDOWN ||
                       segment->type == SHOTSEG_SEGMENT_BARS || segment->type == SHOTSEG_SEGMENT_BLUE);
}

/* It lies within a segment, or it ends one and so gives way to a cut just there. Bars may well be faded out. */
static bool is_false(const shotseg_result *result, const shotseg_transition *transition) {
    const shotseg_segment *before = ss_segment_at(result, transition->start.frame - 1),
                          *after = ss_segment_at(result, transition->end.frame);
    const bool brief = transition->end.frame - transition->start.frame <= 2 * SLACK;
    if (before == after)
        return is_one_shot(before);
    const bool noisy =
        (before && before->type == SHOTSEG_SEGMENT_SNOW) || (after && after->type == SHOTSEG_SEGMENT_SNOW);
    return noisy || (brief && (is_one_shot(before) || is_one_shot(after)));
}

typedef struct {
    shotseg_transition transition;
    shotseg_position boundary;
} Division;

typedef SS_LIST(Division) Divisions;

static int by_boundary(const void *first, const void *second) {
    const int64_t a = ((const Division *)first)->boundary.frame, b = ((const Division *)second)->boundary.frame;
    return (a > b) - (a < b);
}

static bool cut_at(Divisions *divisions, const shotseg_result *result, shotseg_position at) {
    const shotseg_span all = ss_result_span(result);
    bool needed = at.frame > all.start.frame && at.frame < all.end.frame;
    for (size_t i = 0; needed && i < divisions->count; i++) {
        const shotseg_transition *other = &divisions->items[i].transition;
        needed = at.frame < other->start.frame - SLACK || at.frame > other->end.frame + SLACK;
    }
    return !needed || SS_APPEND(*divisions, (Division){{at, at, 1, SHOTSEG_CUT}, at});
}

static bool list_divisions(Divisions *divisions, const shotseg_result *result) {
    bool listed = true;
    for (size_t i = 0; listed && i < result->transitions.count; i++)
        listed = is_false(result, &result->transitions.items[i]) ||
                 SS_APPEND(*divisions, (Division){result->transitions.items[i], result->shots.items[i].end});
    for (size_t i = 0; listed && i < result->segments.count; i++) {
        const shotseg_segment *segment = &result->segments.items[i];
        listed = !is_one_shot(segment) ||
                 (cut_at(divisions, result, segment->start) && cut_at(divisions, result, segment->end));
    }
    if (divisions->count)
        qsort(divisions->items, divisions->count, sizeof(Division), by_boundary);
    return listed;
}

static bool divide_again(shotseg_result *result, const Divisions *divisions) {
    const shotseg_span all = ss_result_span(result);
    shotseg_shot *old = result->shots.items;
    result->shots = (__typeof__(result->shots)){0};
    result->transitions.count = 0;
    bool made = true;
    for (size_t i = 0, held = 0; made && i <= divisions->count; i++) {
        shotseg_shot shot = {i ? divisions->items[i - 1].boundary : all.start,
                             i < divisions->count ? divisions->items[i].boundary : all.end};
        const int64_t middle = (shot.start.frame + shot.end.frame) / 2;
        while (old[held].end.frame <= middle)
            held++;
        shot.blank = is_one_shot(ss_segment_at(result, middle)) ? SHOTSEG_NOT_BLANK : old[held].blank;
        made = SS_APPEND(result->shots, shot) &&
               (i == divisions->count || SS_APPEND(result->transitions, divisions->items[i].transition));
    }
    free(old);
    return made;
}

static bool finish(void *state, shotseg_error *error) {
    Finder *finder = state;
    Divisions divisions = {0};
    const bool done = ss_tape_finish(&finder->tape, finder->result) && list_divisions(&divisions, finder->result) &&
                      divide_again(finder->result, &divisions);
    free(divisions.items);
    return done || ss_out_of_memory(error);
}

static void close_finder(void *state) {
    ss_tape_free(&((Finder *)state)->tape);
}

const Observer SEGMENTS_OBSERVER = {sizeof(Finder), open_finder, .row = add_row, .finish = finish, close_finder};
