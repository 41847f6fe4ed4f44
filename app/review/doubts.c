#include "app/review/doubts.h"

#include "result/ranges.h"
#include "result/segments.h"

#include <math.h>

enum { SLACK = 2 }; /* frames within which two readings are of one transition */

static const double LEAST_CHANCE = 0.01;
static const float LEAST_CUT = 0.03f, LEAST_GRADUAL = 0.15f;
/* On real video, a score that made no transition overstates the chance of one, a gradual score most. */
static const double CUT_TRUST = 0.7, GRADUAL_TRUST = 0.3;

static bool touch(const Mark *a, const Mark *b) {
    return a && a->start <= b->end + SLACK && b->start <= a->end + SLACK;
}

/* A fade at the very start or end divides nothing, however high it scores. */
static bool in_end_fade(const Review *review, int64_t frame) {
    const shotseg_shot *first = review->original->shots.items, *last = first + review->original->shots.count - 1;
    return frame - review->span.start.frame < first->fade_in_frames ||
           review->span.end.frame - frame <= last->fade_out_frames;
}

static bool is_settled(const Review *review, const Mark *mark) {
    const int next = ss_review_after(review, mark->boundary);
    const shotseg_segment *segment = ss_segment_at(review->original, mark->boundary);
    bool settled = touch(ss_review_mark(review, next - 1), mark) || touch(ss_review_mark(review, next), mark) ||
                   (segment && segment->type != SHOTSEG_SEGMENT_FREEZE) || mark->start <= review->span.start.frame ||
                   mark->end >= review->span.end.frame || in_end_fade(review, mark->boundary);
    for (unsigned i = 0; i < review->dismissed->len && !settled; i++)
        settled = touch(&g_array_index(review->dismissed, Mark, i), mark);
    return settled;
}

static float score_of(const Review *review, int64_t frame, bool gradual) {
    const FrameNote *note = ss_log_note(review->log, frame);
    return gradual ? note->gradual_score : note->cut_score;
}

/* A run of raised scores, read as a cut at its peak or as a dissolve over the frames that reach half of that. */
static Mark read_run(const Review *review, int64_t start, int64_t end, bool gradual) {
    int64_t peak = start;
    for (int64_t frame = start; frame < end; frame++)
        peak = score_of(review, frame, gradual) > score_of(review, peak, gradual) ? frame : peak;
    const float height = score_of(review, peak, gradual);
    if (!gradual)
        return (Mark){peak, peak, peak, SHOTSEG_CUT, height};
    while (score_of(review, start, true) < height / 2)
        start++;
    while (score_of(review, end - 1, true) < height / 2)
        end--;
    return (Mark){start, end, (start + end) / 2, SHOTSEG_DISSOLVE, height};
}

/* One that touches a surer near miss from `rivals` on gives way to it, and the reverse. */
static void add_miss(GArray *doubts, unsigned rivals, unsigned rivals_end, Doubt miss) {
    for (unsigned i = rivals; i < rivals_end; i++) {
        Doubt *rival = &g_array_index(doubts, Doubt, i);
        if (touch(&rival->mark, &miss.mark)) {
            *rival = miss.chance > rival->chance ? miss : *rival;
            return;
        }
    }
    g_array_append_val(doubts, miss);
}

static void add_misses(GArray *doubts, const Review *review, int64_t measured, bool gradual) {
    const unsigned earlier = doubts->len;
    for (int64_t start = review->span.start.frame, end; start < measured; start = end + 1) {
        for (end = start; end < measured && score_of(review, end, gradual) > (gradual ? LEAST_GRADUAL : LEAST_CUT);)
            end++;
        if (end == start)
            continue;
        const Mark mark = read_run(review, start, end, gradual);
        if (!is_settled(review, &mark))
            add_miss(doubts, 0, earlier, (Doubt){mark, true, mark.confidence * (gradual ? GRADUAL_TRUST : CUT_TRUST)});
    }
}

int ss_doubt_order(const void *first, const void *second) {
    const Doubt *a = first, *b = second;
    if (a->chance != b->chance)
        return a->chance > b->chance ? -1 : 1;
    return (a->mark.boundary > b->mark.boundary) - (a->mark.boundary < b->mark.boundary);
}

GArray *ss_doubts(const Review *review, int64_t measured) {
    GArray *doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    add_misses(doubts, review, SS_MIN(measured, review->span.end.frame), false);
    add_misses(doubts, review, SS_MIN(measured, review->span.end.frame), true);
    for (int i = 0; i < (int)review->marks->len; i++) {
        const Mark *mark = ss_review_mark(review, i);
        const Doubt doubt = {*mark, false, 1 - mark->confidence};
        if (doubt.chance >= LEAST_CHANCE)
            g_array_append_val(doubts, doubt);
    }
    g_array_sort(doubts, ss_doubt_order);
    return doubts;
}
