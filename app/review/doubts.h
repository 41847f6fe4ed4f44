/* Lists the places where a result is most likely to be wrong, for the review queue. A doubt is either a transition of
 * low confidence, or a near miss: a place whose score was raised, but not enough to make a transition. */
#pragma once

#include "app/review/review.h"

typedef struct {
    Mark mark;
    bool missed;   /* a near miss, which is not among the transitions */
    double chance; /* that the result is wrong here */
} Doubt;

/* The transitions and the near misses that no one has settled. The most doubtful comes first. For g_array_unref(). */
GArray *ss_doubts(const Review *review, const NearMisses *misses);

/* The chance that a transition is at the doubt's place, which is what the window calls confidence everywhere. */
static inline double ss_doubt_confidence(const Doubt *doubt) {
    return doubt->missed ? doubt->chance : doubt->mark.confidence;
}

/* The order of the queue, as for qsort(). */
int ss_doubt_order(const void *first, const void *second);
