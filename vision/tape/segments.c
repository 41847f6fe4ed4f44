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
    if (job->options->profile != SHOTSEG_PROFILE_DEFAULT)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                       "--describe segments needs colour, which --profile paper leaves out");
    ((Finder *)state)->result = job->result;
    return true;
}

static bool add_picture(void *state, shotseg_position position, const uint8_t *picture, PictureSize size,
                        shotseg_error *error) {
    (void)size;
    if (!ss_tape_add(&((Finder *)state)->tape, position, (const TapePicture *)picture))
        return ss_out_of_memory(error);
    return true;
}

/* Whether the segment is of a type that is always exactly one shot, whatever the detector saw in it. */
static bool is_one_shot(const shotseg_segment *segment) {
    return segment && (segment->type == SHOTSEG_SEGMENT_SNOW || segment->type == SHOTSEG_SEGMENT_COUNTDOWN ||
                       segment->type == SHOTSEG_SEGMENT_BARS || segment->type == SHOTSEG_SEGMENT_BLUE);
}

/* A transition is dropped if it lies within a one-shot segment. It is also dropped at the edge of one, where a cut will
 * replace it, unless it is a long transition next to anything but snow: bars may really be faded out. */
static bool is_spurious(const shotseg_result *result, const shotseg_transition *transition) {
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

/* Adds a cut, unless the position is an end of the video or already has a transition near it. */
static bool cut_at(Divisions *divisions, const shotseg_result *result, shotseg_position at) {
    const shotseg_span all = ss_result_span(result);
    if (at.frame <= all.start.frame || at.frame >= all.end.frame)
        return true;
    for (size_t i = 0; i < divisions->count; i++) {
        const shotseg_transition *other = &divisions->items[i].transition;
        if (at.frame >= other->start.frame - SLACK && at.frame <= other->end.frame + SLACK)
            return true;
    }
    return SS_APPEND(*divisions, (Division){{at, at, 1, SHOTSEG_CUT}, at});
}

static bool list_divisions(Divisions *divisions, const shotseg_result *result) {
    for (size_t i = 0; i < result->transitions.count; i++) {
        if (is_spurious(result, &result->transitions.items[i]))
            continue;
        if (!SS_APPEND(*divisions, (Division){result->transitions.items[i], result->shots.items[i].end}))
            return false;
    }
    for (size_t i = 0; i < result->segments.count; i++) {
        const shotseg_segment *segment = &result->segments.items[i];
        if (!is_one_shot(segment))
            continue;
        if (!cut_at(divisions, result, segment->start))
            return false;
        if (!cut_at(divisions, result, segment->end))
            return false;
    }
    if (divisions->count)
        qsort(divisions->items, divisions->count, sizeof(Division), by_boundary);
    return true;
}

/* Replaces the result's shots and transitions with those that the divisions give. */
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
        shot.content = old[held].content;
        made = SS_APPEND(result->shots, shot);
        if (made && i < divisions->count)
            made = SS_APPEND(result->transitions, divisions->items[i].transition);
    }
    free(old);
    return made;
}

static bool finish(void *state, shotseg_error *error) {
    Finder *finder = state;
    if (!ss_tape_finish(&finder->tape, finder->result))
        return ss_out_of_memory(error);
    Divisions divisions = {0};
    bool divided = list_divisions(&divisions, finder->result);
    if (divided)
        divided = divide_again(finder->result, &divisions);
    free(divisions.items);
    if (!divided)
        return ss_out_of_memory(error);
    return true;
}

static void close_finder(void *state) {
    ss_tape_free(&((Finder *)state)->tape);
}

const Observer SEGMENTS_OBSERVER = {sizeof(Finder), open_finder, .picture = add_picture, .finish = finish,
                                    close_finder};
