#include "result/leave_out.h"

#include "base/error.h"
#include "result/segments.h"
#include "result/shots.h"

#include <glib.h>

static bool parse_types(const char *types, unsigned *chosen, shotseg_error *error) {
    g_auto(GStrv) names = g_strsplit(types ? types : "", ",", -1);
    *chosen = 0;
    for (char **name = names; *name; name++) {
        shotseg_segment_type type;
        if (strcmp(g_strstrip(*name), "all") == 0)
            *chosen |= ~(1U << SHOTSEG_SEGMENT_FREEZE);
        else if (ss_segment_type_named(*name, &type))
            *chosen |= 1U << type;
        else
            return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                           "--leave-out takes all, or segments' types such as bars,black, not '%s'", *name);
    }
    return true;
}

bool ss_check_leave_out(const char *types, shotseg_error *error) {
    return parse_types(types, &(unsigned){0}, error);
}

/* A segment that begins where the mixed frames of a transition end takes those with it. */
static shotseg_span trimmed(const shotseg_result *unwanted, size_t index) {
    const shotseg_shot *shot = &unwanted->shots.items[index];
    const shotseg_span interior = ss_shot_interior(unwanted, index), kept = ss_without_segments(unwanted, interior);
    if (kept.start.frame == kept.end.frame && interior.start.frame < interior.end.frame)
        return kept;
    return ss_without_segments(unwanted,
                               (shotseg_span){kept.start.frame > interior.start.frame ? kept.start : shot->start,
                                              kept.end.frame < interior.end.frame ? kept.end : shot->end});
}

/* Fills the empty list of `unwanted` with the result's segments of the chosen types. */
static bool pick_segments(shotseg_result *unwanted, const shotseg_result *result, unsigned chosen) {
    for (size_t i = 0; i < result->segments.count; i++) {
        shotseg_segment segment = result->segments.items[i];
        if (!(chosen >> segment.type & 1))
            continue;
        segment.type = SHOTSEG_SEGMENT_BLACK; /* a freeze would count as content */
        if (!SS_APPEND(unwanted->segments, segment))
            return false;
    }
    return true;
}

bool ss_leave_out(shotseg_result *view, const shotseg_result *result, const char *types, shotseg_error *error) {
    *view = *result;
    if (!SS_UNSHARE(view->shots))
        return ss_out_of_memory(error);
    unsigned chosen;
    if (!parse_types(types, &chosen, error))
        return false;
    if (chosen && !result->segments_sought)
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "the result has no segments to leave out; make it with `shotseg detect --describe segments`");
    shotseg_result unwanted = *result;
    memset(&unwanted.segments, 0, sizeof unwanted.segments);
    const bool picked = pick_segments(&unwanted, result, chosen);
    for (size_t i = 0; picked && i < view->shots.count; i++) {
        shotseg_shot *shot = &view->shots.items[i];
        const shotseg_span kept = trimmed(&unwanted, i);
        if (kept.start.frame < kept.end.frame) {
            shot->start = kept.start;
            shot->end = kept.end;
        } else {
            shot->omitted = true;
        }
    }
    free(unwanted.segments.items);
    if (!picked)
        return ss_out_of_memory(error);
    return true;
}

void ss_view_free(shotseg_result *view) {
    free(view->shots.items);
}
