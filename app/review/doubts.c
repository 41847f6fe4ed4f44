#include "app/review/doubts.h"

#include "result/segments.h"

enum { SLACK = 2 }; /* frames within which two readings are of one transition */

/* A transition joins the queue if the chance that it is wrong is at least this. */
static const double LEAST_CHANCE = 0.01;

static bool touch(const Mark *a, const Mark *b) {
    return a && a->start <= b->end + SLACK && b->start <= a->end + SLACK;
}

/* A fade at the very start or end divides nothing, however high it scores. */
static bool in_end_fade(const Review *review, int64_t frame) {
    const shotseg_shot *first = review->original->shots.items, *last = first + review->original->shots.count - 1;
    return frame - review->span.start.frame < first->fade_in_frames ||
           review->span.end.frame - frame <= last->fade_out_frames;
}

/* Whether a near miss is not worth asking about. */
static bool is_settled(const Review *review, const Mark *mark) {
    if (mark->start <= review->span.start.frame || mark->end >= review->span.end.frame)
        return true;
    if (in_end_fade(review, mark->boundary))
        return true;
    const int next = ss_review_after(review, mark->boundary);
    if (touch(ss_review_mark(review, next - 1), mark) || touch(ss_review_mark(review, next), mark))
        return true;
    const shotseg_segment *segment = ss_segment_at(review->original, mark->boundary);
    if (segment && segment->type != SHOTSEG_SEGMENT_FREEZE)
        return true;
    for (unsigned i = 0; i < review->dismissed->len; i++)
        if (touch(&g_array_index(review->dismissed, Mark, i), mark))
            return true;
    return false;
}

/* Of near misses that touch each other, only the likeliest is asked about. */
static void add_misses(GArray *doubts, const Review *review, const NearMisses *misses) {
    for (size_t i = 0; i < misses->list.count; i++) {
        const shotseg_transition *miss = &misses->list.items[i];
        const int64_t start = miss->start.frame, end = miss->end.frame;
        const Doubt doubt = {{start, end, (start + end) / 2, miss->type, miss->confidence}, true, miss->confidence};
        if (is_settled(review, &doubt.mark))
            continue;
        Doubt *rival = doubts->len ? &g_array_index(doubts, Doubt, doubts->len - 1) : NULL;
        if (!rival || !touch(&rival->mark, &doubt.mark))
            g_array_append_val(doubts, doubt);
        else if (doubt.chance > rival->chance)
            *rival = doubt;
    }
}

int ss_doubt_order(const void *first, const void *second) {
    const Doubt *a = first, *b = second;
    if (a->chance != b->chance)
        return a->chance > b->chance ? -1 : 1;
    return (a->mark.boundary > b->mark.boundary) - (a->mark.boundary < b->mark.boundary);
}

GArray *ss_doubts(const Review *review, const NearMisses *misses) {
    GArray *doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    add_misses(doubts, review, misses);
    for (int i = 0; i < (int)review->marks->len; i++) {
        const Mark *mark = ss_review_mark(review, i);
        const Doubt doubt = {*mark, false, 1 - mark->confidence};
        if (doubt.chance >= LEAST_CHANCE)
            g_array_append_val(doubts, doubt);
    }
    g_array_sort(doubts, ss_doubt_order);
    return doubts;
}
