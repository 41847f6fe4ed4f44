/* Builds a new result from the original and a review's corrections. */
#include "app/review/review.h"
#include "result/scenes.h"
#include "result/shots.h"

/* A shot keeps an original shot's descriptions if the two have this share of the longer one's frames in common. */
static const double MUCH_THE_SAME = 0.8;

static shotseg_position position_of(const Review *review, int64_t frame) {
    return frame == review->span.end.frame ? review->span.end
                                           : ss_log_position(review->log, &review->original->video, frame);
}

static bool holds_frame(const shotseg_shot *shot, int64_t frame) {
    return shot->start.frame <= frame && frame < shot->end.frame;
}

/* Some consecutive shots of the original. */
typedef struct {
    const shotseg_shot *first, *end;
} OldShots;

/* Faces are of single frames, so they go to whichever shot now holds those. */
static bool inherit_faces(shotseg_shot *shot, OldShots old_shots, Arena *arena) {
    g_autoptr(GArray) faces = g_array_new(FALSE, FALSE, sizeof(shotseg_face));
    for (const shotseg_shot *old = old_shots.first; old < old_shots.end && !faces->len; old++)
        for (size_t i = 0; i < old->face_count; i++)
            if (holds_frame(shot, old->faces[i].frame))
                g_array_append_val(faces, old->faces[i]);
    if (!faces->len && !shot->faces)
        return true;
    shot->face_count = faces->len;
    shot->faces = ss_arena_copy(arena, faces->data, faces->len * sizeof(shotseg_face));
    return shot->faces;
}

/* So do the views of a signature. */
static bool inherit_views(shotseg_shot *shot, OldShots old_shots, Arena *arena) {
    g_autoptr(GArray) views = g_array_new(FALSE, FALSE, sizeof(shotseg_view));
    shotseg_signature signature = {0};
    for (const shotseg_shot *old = old_shots.first; old < old_shots.end; old++)
        for (size_t i = 0; old->signature && i < old->signature->view_count; i++)
            if (holds_frame(shot, old->signature->views[i].frame)) {
                signature = *old->signature;
                g_array_append_val(views, old->signature->views[i]);
            }
    if (!views->len)
        return true;
    signature.view_count = views->len;
    signature.views = ss_arena_copy(arena, views->data, views->len * sizeof(shotseg_view));
    shot->signature = ss_arena_copy(arena, &signature, sizeof signature);
    return signature.views && shot->signature;
}

/* Adds an original shot's words on lines of their own. The text stays NULL while no shot has had the field. */
static void join_words(char **joined, const char *words) {
    if (!words)
        return;
    g_autofree char *before = *joined;
    *joined = g_strconcat(before ? before : "", before && *before && *words ? "\n" : "", words, NULL);
}

/* Words have no frames. So that a search still finds them, a shot takes those of each that it is a part of, or that is
 * a part of it. */
static bool inherit_words(shotseg_shot *shot, OldShots old_shots, shotseg_result *result) {
    g_autofree char *text = NULL, *ocr = NULL;
    for (const shotseg_shot *old = old_shots.first; old < old_shots.end; old++) {
        const int64_t common = SS_MIN(shot->end.frame, old->end.frame) - SS_MAX(shot->start.frame, old->start.frame);
        if (2 * common < SS_MIN(shot->end.frame - shot->start.frame, old->end.frame - old->start.frame))
            continue;
        join_words(&text, old->text);
        join_words(&ocr, old->ocr);
    }
    if (!ss_result_set_text(result, &shot->text, text))
        return false;
    return ss_result_set_text(result, &shot->ocr, ocr);
}

/* The shot from `start` to `end`, with what still holds of the original one that had its middle. */
static shotseg_shot successor(const shotseg_shot *old, shotseg_position start, shotseg_position end) {
    const int64_t common = SS_MIN(end.frame, old->end.frame) - SS_MAX(start.frame, old->start.frame);
    const int64_t longer = SS_MAX(end.frame - start.frame, old->end.frame - old->start.frame);
    shotseg_shot shot = {.omitted = old->omitted, .content = old->content, .extra = old->extra};
    if ((double)common >= MUCH_THE_SAME * (double)longer)
        shot = *old;
    shot.start = start;
    shot.end = end;
    shot.blank = common == end.frame - start.frame ? old->blank : SHOTSEG_NOT_BLANK;
    return shot;
}

static bool take_remark(const Review *review, int index, RemarkKind kind, shotseg_result *result, const char **field) {
    g_autofree char *text = ss_review_remark(review, index, kind);
    return ss_result_set_text(result, field, *text ? text : NULL);
}

static bool take_still(const Review *review, int index, shotseg_result *result, shotseg_shot *shot) {
    const shotseg_chosen_still still = {ss_review_still(review, index)};
    if (shot->still && shot->still->frame == still.frame)
        return true;
    shot->still = NULL;
    if (still.frame < 0)
        return true;
    shot->still = ss_arena_copy(result->arena, &still, sizeof still);
    return shot->still;
}

/* `old_shots` follows along the original. */
static bool add_shot(const Review *review, shotseg_result *result, int index, OldShots *old_shots) {
    const int64_t start = ss_review_shot_start(review, index), end = ss_review_shot_start(review, index + 1);
    while (old_shots->first->end.frame <= start)
        old_shots->first++;
    const shotseg_shot *middle = old_shots->first;
    while (middle->end.frame <= (start + end) / 2)
        middle++;
    old_shots->end = middle + 1;
    while (old_shots->end[-1].end.frame < end)
        old_shots->end++;

    shotseg_shot shot = successor(middle, position_of(review, start), position_of(review, end));
    const bool moved = start != middle->start.frame || end != middle->end.frame;
    if (moved) {
        if (!inherit_faces(&shot, *old_shots, result->arena))
            return false;
        if (!inherit_views(&shot, *old_shots, result->arena))
            return false;
        if (!inherit_words(&shot, *old_shots, result))
            return false;
    }
    if (!take_remark(review, index, REMARK_TITLE, result, &shot.title))
        return false;
    if (!take_remark(review, index, REMARK_NOTE, result, &shot.note))
        return false;
    if (!take_still(review, index, result, &shot))
        return false;
    shot.starred = ss_review_starred(review, index);
    return ss_result_add_shot(result, shot);
}

static bool add_scenes(const Review *review, shotseg_result *result) {
    const shotseg_scene *first = shotseg_result_scene(review->original, 0);
    for (int shot = 0; shot < ss_review_shot_count(review); shot = ss_review_scene_end(review, shot)) {
        const shotseg_scene *old = shot ? ss_review_mark(review, shot - 1)->scene : first;
        shotseg_scene scene = old ? *old : (shotseg_scene){.confidence = 1};
        scene.start = result->shots.items[shot].start;
        if (!take_remark(review, shot, REMARK_SCENE_TITLE, result, &scene.title))
            return false;
        if (!SS_APPEND(result->scenes, scene))
            return false;
    }
    return ss_fit_scenes(result);
}

static bool fill(const Review *review, shotseg_result *result) {
    result->shots.count = result->transitions.count = result->dismissed.count = result->scenes.count = 0;
    result->edited = true;
    OldShots old_shots = {review->original->shots.items};
    for (int i = 0; i <= (int)review->marks->len; i++)
        if (!add_shot(review, result, i, &old_shots))
            return false;
    for (int i = 0; i < (int)review->marks->len; i++) {
        const Mark *mark = ss_review_mark(review, i);
        result->transitions.items[i] =
            (shotseg_transition){position_of(review, mark->start), position_of(review, mark->end), mark->confidence,
                                 mark->type, mark->extra};
    }
    for (unsigned i = 0; i < review->dismissed->len; i++) {
        const Mark *mark = &g_array_index(review->dismissed, Mark, i);
        const shotseg_span span = {position_of(review, mark->start), position_of(review, mark->end)};
        if (!SS_APPEND(result->dismissed, span))
            return false;
    }
    if (!ss_review_has_scenes(review))
        return true;
    return add_scenes(review, result);
}

shotseg_result *ss_review_result(const Review *review) {
    shotseg_result *result = ss_result_clone(review->original);
    if (!result)
        return NULL;
    if (!fill(review, result)) {
        shotseg_result_free(result);
        return NULL;
    }
    return result;
}
