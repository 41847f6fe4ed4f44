/* Questions about a review's scenes. */
#include "app/review/review.h"

bool ss_review_starts_scene(const Review *review, int shot) {
    const Mark *opening = ss_review_mark(review, shot - 1);
    return shot == 0 || (opening && opening->scene);
}

int ss_review_scene_start(const Review *review, int shot) {
    while (!ss_review_starts_scene(review, shot))
        shot--;
    return shot;
}

int ss_review_scene_end(const Review *review, int shot) {
    int end = shot + 1;
    while (end < ss_review_shot_count(review) && !ss_review_starts_scene(review, end))
        end++;
    return end;
}

int ss_review_scene(const Review *review, int shot) {
    int scene = 0;
    for (; shot > 0; shot--)
        scene += ss_review_starts_scene(review, shot);
    return scene;
}

bool ss_review_has_scenes(const Review *review) {
    if (review->original->scenes.count || ss_review_scene_end(review, 0) < ss_review_shot_count(review))
        return true;
    g_autofree char *title = ss_review_remark(review, 0, REMARK_SCENE_TITLE);
    return *title;
}
