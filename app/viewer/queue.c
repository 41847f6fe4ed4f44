/* The review queue, which shows the doubtful places one at a time, most doubtful first, and takes a yes or no for each.
 */
#include "app/viewer/viewer.h"

void queue_refresh(Viewer *viewer) {
    const NearMisses *misses = curves_near_misses(&viewer->curves, viewer->result);
    if (viewer->doubts && misses == viewer->queued_misses)
        return;
    g_clear_pointer(&viewer->doubts, g_array_unref);
    viewer->doubts = ss_doubts(&viewer->review, misses);
    viewer->queued_misses = misses;
}

int queue_place(const Viewer *viewer) {
    int place = 0;
    while (viewer->doubt.chance > 0 && place < (int)viewer->doubts->len &&
           ss_doubt_order(&g_array_index(viewer->doubts, Doubt, place), &viewer->doubt) < 0)
        place++;
    return place;
}

void queue_show(Viewer *viewer, int place) {
    viewer_play(viewer, 0);
    if (!viewer->doubts->len) {
        const bool complete =
            viewer->queued_misses->origin != NEAR_MISSES_UNKNOWN || (viewer->curves.done && !viewer->growing);
        viewer_say(viewer, false, "Nothing is in doubt%s", complete ? "" : " so far");
        return;
    }
    viewer->doubt = g_array_index(viewer->doubts, Doubt, place < (int)viewer->doubts->len ? SS_MAX(place, 0) : 0);
    viewer_go(viewer, viewer->doubt.mark.boundary);
    viewer->review.chosen = ss_review_nearest(&viewer->review, viewer->frame);
    if (!viewer->doubt.missed)
        viewer->review.chosen = ss_review_after(&viewer->review, viewer->frame) - 1;
    viewer->in_queue = true;
}

void queue_settle(Viewer *viewer, bool is_transition) {
    Review *review = &viewer->review;
    const bool missed = viewer->doubt.missed;
    bool done = true;
    if (missed && is_transition)
        done = ss_review_add(review, viewer->doubt.mark);
    else if (missed)
        ss_review_dismiss(review, viewer->doubt.mark);
    else if (is_transition) /* a move by no frames confirms the transition */
        done = ss_review_move(review, 0);
    else
        done = ss_review_remove(review);
    if (viewer_edited(viewer, done))
        queue_show(viewer, queue_place(viewer));
}
