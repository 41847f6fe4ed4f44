#include "app/review/review.h"

#include "result/shots.h"

enum { NEW_GRADUAL_REACH = 5 }; /* frames either side of a cut that is given another type */

/* It belongs to whichever shot holds the middle of the one that it was typed for. */
typedef struct {
    int64_t start, end;
    RemarkKind kind;
    const char *text;
    unsigned replaced_by; /* the number, from 1, of a later remark; or 0 */
} Remark;

/* One mark replaced by another, of which either may be absent; or a remark. */
typedef struct {
    int index;
    bool present[2];
    Mark marks[2];  /* before and after */
    bool dismisses; /* the mark before */
    Remark remark;
} ReviewStep;

static int64_t anchor(const Remark *remark) {
    return (remark->start + remark->end) / 2;
}

static void take_remarks(Review *review, size_t index) {
    const shotseg_shot *shot = &review->original->shots.items[index];
    for (RemarkKind kind = 0; kind < REMARK_KINDS; kind++) {
        const Remark remark = {shot->start.frame, shot->end.frame, kind,
                               kind == REMARK_TITLE ? shot->title : shot->note};
        if (remark.text)
            g_array_append_val(review->remarks, remark);
    }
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
        take_remarks(&review, i);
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
    return !after || (before && frame - before->end < after->start - frame) ? next - 1 : next;
}

int64_t ss_review_shot_start(const Review *review, int shot) {
    const Mark *opening = ss_review_mark(review, shot - 1);
    return opening ? opening->boundary : shot > 0 ? review->span.end.frame : review->span.start.frame;
}

static bool is_within(const Remark *remark, const Remark *place) {
    return !remark->replaced_by && remark->kind == place->kind && place->start <= anchor(remark) &&
           anchor(remark) < place->end;
}

static int64_t apply_remark(Review *review, const Remark *remark, bool after) {
    GArray *remarks = review->remarks;
    if (!after)
        g_array_set_size(remarks, remarks->len - 1);
    const unsigned number = remarks->len + 1;
    for (unsigned i = 0; i < remarks->len; i++) {
        Remark *other = &g_array_index(remarks, Remark, i);
        if (after ? is_within(other, remark) : other->replaced_by == number)
            other->replaced_by = after ? number : 0;
    }
    if (after)
        g_array_append_val(remarks, *remark);
    return remark->start;
}

/* Brings the lists to one side of a change. */
static int64_t apply(Review *review, const ReviewStep *change, bool after) {
    if (change->remark.text)
        return apply_remark(review, &change->remark, after);
    if (change->dismisses && after)
        g_array_append_val(review->dismissed, change->marks[0]);
    else if (change->dismisses)
        g_array_set_size(review->dismissed, review->dismissed->len - 1);
    if (change->present[!after])
        g_array_remove_index(review->marks, change->index);
    if (change->present[after])
        g_array_insert_val(review->marks, change->index, change->marks[after]);
    review->chosen = SS_MIN(change->index, (int)review->marks->len - 1);
    return change->marks[change->present[1] && (after || !change->present[0])].boundary;
}

static bool record(Review *review, ReviewStep change) {
    g_array_set_size(review->changes, review->applied++);
    g_array_append_val(review->changes, change);
    apply(review, &change, true);
    return true;
}

static bool fits(const Review *review, const Mark *mark, int before_index, int after_index) {
    const int64_t first = review->span.start.frame, end = review->span.end.frame;
    const Mark opening = {first, first, first}, closing = {end, end, end};
    const Mark *before = ss_review_mark(review, before_index), *after = ss_review_mark(review, after_index);
    before = before ? before : &opening;
    after = after ? after : &closing;
    return before->end <= mark->start && mark->end <= after->start && before->boundary < mark->boundary &&
           mark->boundary < after->boundary;
}

static bool replace(Review *review, Mark mark) {
    const Mark *old = ss_review_mark(review, review->chosen);
    mark.confidence = 1;
    mark.extra = old->extra;
    const bool elsewhere = mark.start > old->end + 1 || mark.end < old->start - 1;
    return (mark.type == SHOTSEG_CUT ? mark.start == mark.end : mark.start < mark.end) &&
           fits(review, &mark, review->chosen - 1, review->chosen + 1) &&
           record(review, (ReviewStep){review->chosen, {true, true}, {*old, mark}, elsewhere});
}

bool ss_review_add(Review *review, Mark mark) {
    const int index = ss_review_after(review, mark.boundary);
    mark.confidence = 1;
    return fits(review, &mark, index - 1, index) && record(review, (ReviewStep){index, {false, true}, {{0}, mark}});
}

bool ss_review_remove(Review *review) {
    const Mark *old = ss_review_mark(review, review->chosen);
    return old && record(review, (ReviewStep){review->chosen, {true, false}, {*old}, true});
}

void ss_review_dismiss(Review *review, Mark mark) {
    record(review, (ReviewStep){review->chosen, {false, false}, {mark}, true});
}

bool ss_review_move(Review *review, int64_t by) {
    const Mark *old = ss_review_mark(review, review->chosen);
    return old && replace(review, (Mark){old->start + by, old->end + by, old->boundary + by, old->type, 1, old->lead,
                                         old->tail});
}

bool ss_review_set_extent(Review *review, int64_t start, int64_t end) {
    const Mark *old = ss_review_mark(review, review->chosen);
    if (!old)
        return false;
    const shotseg_transition_type type = start == end               ? SHOTSEG_CUT
                                         : old->type == SHOTSEG_CUT ? SHOTSEG_DISSOLVE
                                                                    : old->type;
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

char *ss_review_remark(const Review *review, int shot, RemarkKind kind) {
    const Remark place = {ss_review_shot_start(review, shot), ss_review_shot_start(review, shot + 1), kind};
    GString *text = g_string_new("");
    for (unsigned i = 0; i < review->remarks->len; i++) {
        const Remark *remark = &g_array_index(review->remarks, Remark, i);
        if (is_within(remark, &place) && *remark->text)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", remark->text);
    }
    return g_string_free(text, FALSE);
}

void ss_review_set_remark(Review *review, int shot, RemarkKind kind, const char *text) {
    record(review, (ReviewStep){.remark = {ss_review_shot_start(review, shot), ss_review_shot_start(review, shot + 1),
                                           kind, g_string_chunk_insert(review->texts, text)}});
}

int64_t ss_review_undo(Review *review) {
    return review->applied ? apply(review, &g_array_index(review->changes, ReviewStep, --review->applied), false) : -1;
}

int64_t ss_review_redo(Review *review) {
    return review->applied < review->changes->len
               ? apply(review, &g_array_index(review->changes, ReviewStep, review->applied++), true)
               : -1;
}
