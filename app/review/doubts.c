#include "app/review/doubts.h"

#include "result/ranges.h"
#include "result/segments.h"

#include <math.h>

enum { SLACK = 2 }; /* frames within which two readings are of one transition */

/* A transition joins the queue if the chance that it is wrong is at least this. */
static const double LEAST_CHANCE = 0.01;
/* A score above these that made no transition is a near miss. */
static const float LEAST_CUT = 0.03f, LEAST_GRADUAL = 0.15f;
/* On real video a near miss is a transition less often than its score says, so the score is multiplied by these. */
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

static float score_of(const Review *review, int64_t frame, bool gradual) {
    const FrameNote *note = ss_log_note(review->log, frame);
    return gradual ? note->gradual_score : note->cut_score;
}

/* A run of raised scores, read as a cut at its peak or as a dissolve over the frames that reach half of that. */
static Mark read_run(const Review *review, int64_t start, int64_t end, bool gradual) {
    int64_t peak = start;
    for (int64_t frame = start; frame < end; frame++)
        if (score_of(review, frame, gradual) > score_of(review, peak, gradual))
            peak = frame;
    const float height = score_of(review, peak, gradual);
    if (!gradual)
        return (Mark){peak, peak, peak, SHOTSEG_CUT, height};
    while (score_of(review, start, true) < height / 2)
        start++;
    while (score_of(review, end - 1, true) < height / 2)
        end--;
    return (Mark){start, end, (start + end) / 2, SHOTSEG_DISSOLVE, height};
}

/* Adds a near miss. If it touches one of the first `rival_count` doubts, only the likelier of the two is kept. */
static void add_miss(GArray *doubts, unsigned rival_count, Doubt miss) {
    for (unsigned i = 0; i < rival_count; i++) {
        Doubt *rival = &g_array_index(doubts, Doubt, i);
        if (!touch(&rival->mark, &miss.mark))
            continue;
        if (miss.chance > rival->chance)
            *rival = miss;
        return;
    }
    g_array_append_val(doubts, miss);
}

static void add_misses(GArray *doubts, const Review *review, int64_t measured, bool gradual) {
    const unsigned earlier = doubts->len;
    const float least_score = gradual ? LEAST_GRADUAL : LEAST_CUT;
    for (int64_t start = review->span.start.frame, end; start < measured; start = end + 1) {
        end = start;
        while (end < measured && score_of(review, end, gradual) > least_score)
            end++;
        if (end == start)
            continue;
        const Mark mark = read_run(review, start, end, gradual);
        if (!is_settled(review, &mark))
            add_miss(doubts, earlier, (Doubt){mark, true, mark.confidence * (gradual ? GRADUAL_TRUST : CUT_TRUST)});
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
