#include "result/near_misses.h"

#include <math.h>
#include <stdlib.h>

enum { SLACK = 2 }; /* frames within which two readings are of one transition */

/* Transitions of which the networks saw nothing at all, for each second of clean video, in cross-validation. */
static const double UNSEEN_RATE = 0.0015;

static int by_start(const void *first, const void *second) {
    const shotseg_transition *a = first, *b = second;
    if (a->start.frame != b->start.frame)
        return a->start.frame < b->start.frame ? -1 : 1;
    return (a->end.frame > b->end.frame) - (a->end.frame < b->end.frame);
}

void ss_sort_near_misses(NearMisses *misses) {
    if (misses->list.count)
        qsort(misses->list.items, misses->list.count, sizeof *misses->list.items, by_start);
    misses->longest = 0;
    for (size_t i = 0; i < misses->list.count; i++) {
        const shotseg_transition *miss = &misses->list.items[i];
        misses->longest = SS_MAX(misses->longest, miss->end.frame - miss->start.frame);
    }
}

static bool touches(const shotseg_transition *transition, shotseg_position start, shotseg_position end) {
    return transition->start.frame <= end.frame + SLACK && start.frame <= transition->end.frame + SLACK;
}

bool ss_borrow_near_misses(NearMisses *misses, const shotseg_result *result, const shotseg_result *other) {
    if (misses->origin != NEAR_MISSES_UNKNOWN)
        return true;
    misses->list.count = 0;
    for (size_t i = 0; i < other->near_misses.list.count; i++)
        if (!SS_APPEND(misses->list, other->near_misses.list.items[i]))
            return false;
    const shotseg_transition *own = result->transitions.items;
    for (size_t i = 0, next = 0; i < other->transitions.count; i++) {
        const shotseg_transition *found = &other->transitions.items[i];
        while (next < result->transitions.count && own[next].end.frame + SLACK < found->start.frame)
            next++;
        if (next < result->transitions.count && touches(&own[next], found->start, found->end))
            continue;
        if (!SS_APPEND(misses->list, *found))
            return false;
    }
    ss_sort_near_misses(misses);
    misses->origin = NEAR_MISSES_BORROWED;
    return true;
}

size_t ss_near_miss_after(const NearMisses *misses, int64_t frame) {
    size_t low = 0;
    for (size_t high = misses->list.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (misses->list.items[middle].start.frame <= frame - misses->longest)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool ss_near_miss_stands(const shotseg_result *result, const shotseg_transition *miss) {
    for (size_t i = 0; i < result->dismissed.count; i++)
        if (touches(miss, result->dismissed.items[i].start, result->dismissed.items[i].end))
            return false;
    return true;
}

double ss_risk(const shotseg_result *result, shotseg_span span) {
    const NearMisses *misses = &result->near_misses;
    if (misses->origin == NEAR_MISSES_UNKNOWN)
        return NAN;
    double clear = exp(-UNSEEN_RATE * (span.end.time - span.start.time));
    for (size_t i = ss_near_miss_after(misses, span.start.frame); i < misses->list.count; i++) {
        const shotseg_transition *miss = &misses->list.items[i];
        if (miss->start.frame >= span.end.frame)
            break;
        if (miss->end.frame > span.start.frame && ss_near_miss_stands(result, miss))
            clear *= 1 - miss->confidence;
    }
    return 1 - clear;
}
