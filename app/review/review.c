#include "app/review/review.h"

#include "result/shots.h"

enum { NEW_GRADUAL_REACH = 5 }; /* frames either side of a cut that is given another type */

/* The text of a star, and of a chosen still. As with a title, an empty text takes the remark back. */
static const char PRESENT[] = "yes";

static const shotseg_scene PERSONS_SCENE = {.confidence = 1};

/* Something said of a shot or a scene, and the frames that this then had. After edits it belongs to whichever shot or
 * scene holds its anchor. */
typedef struct {
    int64_t start, end;
    RemarkKind kind;
    const char *text;
    int64_t anchor;       /* a still's frame; otherwise the middle of the shot, or of the scene's first shot */
    unsigned replaced_by; /* the number, from 1, of a later remark; or 0 */
} Remark;

/* One edit. Either it sets a remark, or it replaces the mark at `index`. Adding a mark is a replacement with no old
 * mark, and removing one is a replacement with no new mark. */
typedef struct {
    int index;
    bool has_old, has_new;
    Mark old_mark, new_mark;
    bool dismisses_old; /* the old mark joins the list of places that are no transitions */
    Remark remark;      /* its text is NULL unless the edit sets a remark */
} ReviewStep;

static void take_remark(Review *review, const shotseg_shot *shot, RemarkKind kind, const char *text, int64_t anchor) {
    const Remark remark = {shot->start.frame, shot->end.frame, kind, text, anchor};
    if (text)
        g_array_append_val(review->remarks, remark);
}

static int64_t middle_of(const shotseg_shot *shot) {
    return (shot->start.frame + shot->end.frame) / 2;
}

static void take_remarks(Review *review, const shotseg_shot *shot) {
    take_remark(review, shot, REMARK_TITLE, shot->title, middle_of(shot));
    take_remark(review, shot, REMARK_NOTE, shot->note, middle_of(shot));
    if (shot->starred)
        take_remark(review, shot, REMARK_STAR, PRESENT, middle_of(shot));
    if (shot->still)
        take_remark(review, shot, REMARK_STILL, PRESENT, shot->still->frame);
}

static void take_scene(Review *review, const shotseg_scene *scene) {
    const shotseg_shot *first = &review->original->shots.items[scene->first_shot];
    take_remark(review, first, REMARK_SCENE_TITLE, scene->title, middle_of(first));
    if (scene->first_shot)
        g_array_index(review->marks, Mark, scene->first_shot - 1).scene = scene;
}

Review ss_review(const shotseg_result *original, const FrameLog *log) {
    Review review = {original,
                     log,
                     ss_result_span(original),
                     .marks = g_array_new(FALSE, FALSE, sizeof(Mark)),
                     .dismissed = g_array_new(FALSE, FALSE, sizeof(Mark)),
                     .remarks = g_array_new(FALSE, FALSE, sizeof(Remark)),
                     .texts = g_string_chunk_new(BUFSIZ),
                     .changes = g_array_new(FALSE, FALSE, sizeof(ReviewStep)),
                     .chosen = original->transitions.count ? 0 : -1};
    for (size_t i = 0; i < original->transitions.count; i++) {
        const shotseg_transition *found = &original->transitions.items[i];
        const Mark mark = {found->start.frame, found->end.frame,  original->shots.items[i].end.frame,
                           found->type,        found->confidence, .extra = found->extra};
        g_array_append_val(review.marks, mark);
    }
    for (size_t i = 0; i < original->dismissed.count; i++) {
        const Mark mark = {original->dismissed.items[i].start.frame, original->dismissed.items[i].end.frame};
        if (mark.start >= review.span.start.frame && mark.end <= review.span.end.frame)
            g_array_append_val(review.dismissed, mark);
    }
    for (size_t i = 0; i < original->shots.count; i++)
        take_remarks(&review, &original->shots.items[i]);
    for (size_t i = 0; i < original->scenes.count; i++)
        take_scene(&review, &original->scenes.items[i]);
    return review;
}

void ss_review_free(Review *review) {
    g_clear_pointer(&review->marks, g_array_unref);
    g_clear_pointer(&review->dismissed, g_array_unref);
    g_clear_pointer(&review->remarks, g_array_unref);
    g_clear_pointer(&review->texts, g_string_chunk_free);
    g_clear_pointer(&review->changes, g_array_unref);
}

const Mark *ss_review_mark(const Review *review, int index) {
    return index >= 0 && index < (int)review->marks->len ? &g_array_index(review->marks, Mark, index) : NULL;
}

int ss_review_after(const Review *review, int64_t frame) {
    int low = 0, high = (int)review->marks->len;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (g_array_index(review->marks, Mark, middle).boundary > frame)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int ss_review_nearest(const Review *review, int64_t frame) {
    const int next = ss_review_after(review, frame);
    const Mark *before = ss_review_mark(review, next - 1), *after = ss_review_mark(review, next);
    if (!after)
        return next - 1;
    const bool before_is_nearer = before && frame - before->end < after->start - frame;
    return before_is_nearer ? next - 1 : next;
}

int64_t ss_review_shot_start(const Review *review, int shot) {
    const Mark *opening = ss_review_mark(review, shot - 1);
    if (opening)
        return opening->boundary;
    return shot > 0 ? review->span.end.frame : review->span.start.frame;
}

static bool is_within(const Remark *remark, const Remark *place) {
    return !remark->replaced_by && remark->kind == place->kind && place->start <= remark->anchor &&
           remark->anchor < place->end;
}

static void add_remark(Review *review, const Remark *remark) {
    GArray *remarks = review->remarks;
    for (unsigned i = 0; i < remarks->len; i++) {
        Remark *other = &g_array_index(remarks, Remark, i);
        if (is_within(other, remark))
            other->replaced_by = remarks->len + 1;
    }
    g_array_append_val(remarks, *remark);
}

static void remove_last_remark(Review *review) {
    GArray *remarks = review->remarks;
    for (unsigned i = 0; i < remarks->len; i++) {
        Remark *other = &g_array_index(remarks, Remark, i);
        if (other->replaced_by == remarks->len)
            other->replaced_by = 0;
    }
    g_array_set_size(remarks, remarks->len - 1);
}

/* This and revert() return the frame at which the edit shows. */
static int64_t apply(Review *review, const ReviewStep *step) {
    if (step->remark.text) {
        add_remark(review, &step->remark);
        return step->remark.start;
    }
    if (step->dismisses_old)
        g_array_append_val(review->dismissed, step->old_mark);
    if (step->has_old)
        g_array_remove_index(review->marks, step->index);
    if (step->has_new)
        g_array_insert_val(review->marks, step->index, step->new_mark);
    review->chosen = SS_MIN(step->index, (int)review->marks->len - 1);
    return step->has_new ? step->new_mark.boundary : step->old_mark.boundary;
}

static int64_t revert(Review *review, const ReviewStep *step) {
    if (step->remark.text) {
        remove_last_remark(review);
        return step->remark.start;
    }
    if (step->dismisses_old)
        g_array_set_size(review->dismissed, review->dismissed->len - 1);
    if (step->has_new)
        g_array_remove_index(review->marks, step->index);
    if (step->has_old)
        g_array_insert_val(review->marks, step->index, step->old_mark);
    review->chosen = SS_MIN(step->index, (int)review->marks->len - 1);
    const bool was_an_addition = step->has_new && !step->has_old;
    return was_an_addition ? step->new_mark.boundary : step->old_mark.boundary;
}

/* Makes an edit. Edits that were undone can no longer be redone. */
static void record(Review *review, ReviewStep step) {
    g_array_set_size(review->changes, review->applied);
    g_array_append_val(review->changes, step);
    review->applied++;
    apply(review, &step);
}

static bool fits(const Review *review, const Mark *mark, int before_index, int after_index) {
    const int64_t first = review->span.start.frame, end = review->span.end.frame;
    const Mark opening = {first, first, first}, closing = {end, end, end};
    const Mark *before = ss_review_mark(review, before_index), *after = ss_review_mark(review, after_index);
    if (!before)
        before = &opening;
    if (!after)
        after = &closing;
    return before->end <= mark->start && mark->end <= after->start && before->boundary < mark->boundary &&
           mark->boundary < after->boundary;
}

static bool replace(Review *review, Mark mark) {
    const Mark *old = ss_review_mark(review, review->chosen);
    mark.confidence = 1;
    mark.extra = old->extra;
    mark.scene = old->scene;
    const bool length_suits_type = mark.type == SHOTSEG_CUT ? mark.start == mark.end : mark.start < mark.end;
    if (!length_suits_type || !fits(review, &mark, review->chosen - 1, review->chosen + 1))
        return false;
    const bool moved_away = mark.start > old->end + 1 || mark.end < old->start - 1;
    record(review, (ReviewStep){.index = review->chosen,
                                .has_old = true,
                                .has_new = true,
                                .old_mark = *old,
                                .new_mark = mark,
                                .dismisses_old = moved_away});
    return true;
}

bool ss_review_add(Review *review, Mark mark) {
    const int index = ss_review_after(review, mark.boundary);
    mark.confidence = 1;
    if (!fits(review, &mark, index - 1, index))
        return false;
    record(review, (ReviewStep){.index = index, .has_new = true, .new_mark = mark});
    return true;
}

bool ss_review_remove(Review *review) {
    const Mark *old = ss_review_mark(review, review->chosen);
    if (!old)
        return false;
    record(review, (ReviewStep){.index = review->chosen, .has_old = true, .old_mark = *old, .dismisses_old = true});
    return true;
}

void ss_review_dismiss(Review *review, Mark mark) {
    record(review, (ReviewStep){.index = review->chosen, .old_mark = mark, .dismisses_old = true});
}

bool ss_review_move(Review *review, int64_t by) {
    const Mark *old = ss_review_mark(review, review->chosen);
    if (!old)
        return false;
    return replace(review,
                   (Mark){old->start + by, old->end + by, old->boundary + by, old->type, 1, old->lead, old->tail});
}

bool ss_review_set_extent(Review *review, int64_t start, int64_t end) {
    const Mark *old = ss_review_mark(review, review->chosen);
    if (!old)
        return false;
    shotseg_transition_type type = old->type;
    if (start == end)
        type = SHOTSEG_CUT;
    else if (type == SHOTSEG_CUT)
        type = SHOTSEG_DISSOLVE;
    /* A fade's boundary is at its blank frames, which do not move. Any other boundary is in the middle. */
    const bool keeps_blank = type == SHOTSEG_FADE && start <= old->boundary && old->boundary <= end;
    return replace(review, (Mark){start, end, keeps_blank ? old->boundary : (start + end) / 2, type});
}

bool ss_review_set_type(Review *review, shotseg_transition_type type) {
    const Mark *old = ss_review_mark(review, review->chosen);
    if (!old)
        return false;
    const int64_t at = old->boundary, lead = old->lead + at - old->start, tail = old->tail + old->end - at;
    if (type == SHOTSEG_CUT)
        return replace(review, (Mark){at, at, at, type, 1, lead, tail});
    if (replace(review, (Mark){at - lead, at + tail, at, type}))
        return true;
    for (int reach = NEW_GRADUAL_REACH; reach > 0; reach--)
        if (replace(review, (Mark){at - reach, at + reach, at, type}))
            return true;
    return false;
}

/* A remark of this kind on a shot as it is now, without its text. */
static Remark place_of(const Review *review, int shot, RemarkKind kind) {
    const int first = kind == REMARK_SCENE_TITLE ? ss_review_scene_start(review, shot) : shot;
    const int end = kind == REMARK_SCENE_TITLE ? ss_review_scene_end(review, shot) : shot + 1;
    const int64_t start = ss_review_shot_start(review, first);
    return (Remark){start, ss_review_shot_start(review, end), kind,
                    .anchor = (start + ss_review_shot_start(review, first + 1)) / 2};
}

char *ss_review_remark(const Review *review, int shot, RemarkKind kind) {
    const Remark place = place_of(review, shot, kind);
    GString *text = g_string_new("");
    for (unsigned i = 0; i < review->remarks->len; i++) {
        const Remark *remark = &g_array_index(review->remarks, Remark, i);
        if (is_within(remark, &place) && *remark->text)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", remark->text);
    }
    return g_string_free(text, FALSE);
}

void ss_review_set_remark(Review *review, int shot, RemarkKind kind, const char *text) {
    Remark remark = place_of(review, shot, kind);
    remark.text = g_string_chunk_insert(review->texts, text);
    record(review, (ReviewStep){.remark = remark});
}

/* NULL if the shot has none of that kind. */
static const Remark *first_remark(const Review *review, int shot, RemarkKind kind) {
    const Remark place = place_of(review, shot, kind);
    for (unsigned i = 0; i < review->remarks->len; i++) {
        const Remark *remark = &g_array_index(review->remarks, Remark, i);
        if (is_within(remark, &place) && *remark->text)
            return remark;
    }
    return NULL;
}

bool ss_review_starred(const Review *review, int shot) {
    return first_remark(review, shot, REMARK_STAR);
}

void ss_review_set_starred(Review *review, int shot, bool starred) {
    ss_review_set_remark(review, shot, REMARK_STAR, starred ? PRESENT : "");
}

int64_t ss_review_still(const Review *review, int shot) {
    const Remark *still = first_remark(review, shot, REMARK_STILL);
    return still ? still->anchor : -1;
}

void ss_review_set_still(Review *review, int shot, int64_t frame) {
    Remark remark = place_of(review, shot, REMARK_STILL);
    remark.text = "";
    if (frame >= remark.start && frame < remark.end) {
        remark.text = PRESENT;
        remark.anchor = frame;
    }
    record(review, (ReviewStep){.remark = remark});
}

bool ss_review_set_starts_scene(Review *review, int shot, bool starts) {
    const Mark *old = ss_review_mark(review, shot - 1);
    if (!old)
        return false;
    Mark mark = *old;
    mark.scene = starts ? &PERSONS_SCENE : NULL;
    record(review,
           (ReviewStep){.index = shot - 1, .has_old = true, .has_new = true, .old_mark = *old, .new_mark = mark});
    return true;
}

int64_t ss_review_undo(Review *review) {
    if (review->applied == 0)
        return -1;
    review->applied--;
    return revert(review, &g_array_index(review->changes, ReviewStep, review->applied));
}

int64_t ss_review_redo(Review *review) {
    if (review->applied == review->changes->len)
        return -1;
    const ReviewStep *step = &g_array_index(review->changes, ReviewStep, review->applied);
    review->applied++;
    return apply(review, step);
}

/* Makes an edit that was made to another result, if it fits this one. Its marks are found by their boundaries. */
static void repeat(Review *review, ReviewStep step) {
    const int after = ss_review_after(review, step.has_old ? step.old_mark.boundary : step.new_mark.boundary);
    if (step.has_old) {
        const Mark *found = ss_review_mark(review, after - 1);
        if (!found || found->boundary != step.old_mark.boundary)
            return;
        if (step.new_mark.scene == step.old_mark.scene)
            step.new_mark.scene = found->scene;
        step.new_mark.extra = found->extra;
        step.old_mark = *found;
    }
    step.index = step.has_old ? after - 1 : after;
    if (step.has_new && !fits(review, &step.new_mark, step.index - 1, after))
        return;
    record(review, step);
}

void ss_review_rebase(Review *review, const shotseg_result *original, const FrameLog *log) {
    const Mark *chosen = ss_review_mark(review, review->chosen);
    Review rebased = ss_review(original, log);
    g_string_chunk_free(rebased.texts);
    rebased.texts = g_steal_pointer(&review->texts);
    unsigned in_force = 0;
    for (unsigned i = 0; i < review->changes->len; i++) {
        repeat(&rebased, g_array_index(review->changes, ReviewStep, i));
        if (i < review->applied)
            in_force = rebased.applied;
    }
    while (rebased.applied > in_force)
        ss_review_undo(&rebased);
    rebased.chosen = ss_review_nearest(&rebased, chosen ? chosen->boundary : 0);
    ss_review_free(review);
    *review = rebased;
}
