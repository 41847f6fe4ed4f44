#include "result/segments.h"

#include "result/shots.h"

#include <string.h>

static const char *const NAMES[SEGMENT_TYPES] = {"bars",   "black",     "snow",  "blue",
                                                 "freeze", "countdown", "slate", "credits"};

const char *shotseg_segment_name(shotseg_segment_type type) {
    return (size_t)type < SS_COUNT(NAMES) ? NAMES[type] : NULL;
}

bool ss_segment_type_named(const char *name, shotseg_segment_type *type) {
    for (size_t i = 0; name && i < SS_COUNT(NAMES); i++)
        if (strcmp(name, NAMES[i]) == 0) {
            *type = (shotseg_segment_type)i;
            return true;
        }
    return false;
}

const shotseg_segment *ss_segment_at(const shotseg_result *result, int64_t frame) {
    for (size_t low = 0, high = result->segments.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const shotseg_segment *segment = &result->segments.items[middle];
        if (frame < segment->start.frame)
            high = middle;
        else if (frame >= segment->end.frame)
            low = middle + 1;
        else
            return segment;
    }
    return NULL;
}

static const shotseg_segment *filler_at(const shotseg_result *result, int64_t frame) {
    const shotseg_segment *segment = ss_segment_at(result, frame);
    return segment && segment->type != SHOTSEG_SEGMENT_FREEZE ? segment : NULL;
}

shotseg_span ss_without_segments(const shotseg_result *result, shotseg_span span) {
    while (span.start.frame < span.end.frame) {
        const shotseg_segment *filler = filler_at(result, span.start.frame);
        if (!filler)
            break;
        span.start = filler->end.frame < span.end.frame ? filler->end : span.end;
    }
    while (span.start.frame < span.end.frame) {
        const shotseg_segment *filler = filler_at(result, span.end.frame - 1);
        if (!filler)
            break;
        span.end = filler->start;
    }
    return span;
}

shotseg_span shotseg_result_programme(const shotseg_result *result) {
    return ss_without_segments(result, ss_result_span(result));
}
