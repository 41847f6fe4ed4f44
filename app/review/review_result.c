/* The result that a review amounts to. */
#include "app/review/review.h"
#include "result/shots.h"

/* A shot that has this share of its frames in common with an original one, and the reverse, is described alike. */
static const double MUCH_THE_SAME = 0.8;

static shotseg_position position_of(const Review *review, int64_t frame) {
    return frame == review->span.end.frame ? review->span.end
                                           : ss_log_position(review->log, &review->original->video, frame);
}

/* Appends the items of a list whose `frame` lies in the span. */
static void take_within(json_t *taken, const json_t *list, int64_t start, int64_t end) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_int_t frame = json_integer_value(json_object_get(json_array_get(list, i), "frame"));
        if (start <= frame && frame < end)
            json_array_append(taken, json_array_get(list, i));
    }
}

/* Faces and a signature's views are of single frames, so they go to whichever shot now holds those. */
static void inherit_frames(json_t *fields, const shotseg_result *original, size_t first, int64_t start, int64_t end) {
    json_auto_t *faces = json_array(), *views = json_array();
    json_t *signature = NULL;
    for (size_t i = first; i < original->shots.count && original->shots.items[i].start.frame < end; i++) {
        const json_t *old = json_array_get(original->shot_fields, i);
        if (!json_array_size(faces))
            take_within(faces, json_object_get(old, "faces"), start, end);
        take_within(views, json_object_get(json_object_get(old, "signature"), "views"), start, end);
        signature = signature ? signature : json_object_get(old, "signature");
    }
    if (json_array_size(faces) || json_object_get(fields, "faces"))
        json_object_set(fields, "faces", faces);
    if (json_array_size(views) && json_object_set_new(fields, "signature", json_copy(signature)) == 0)
        json_object_set(json_object_get(fields, "signature"), "views", views);
}

static json_t *inherited_fields(const shotseg_result *original, size_t first, size_t middle, int64_t start,
                                int64_t end) {
    const int64_t old_start = original->shots.items[middle].start.frame,
                  old_end = original->shots.items[middle].end.frame;
    const int64_t common = SS_MIN(end, old_end) - SS_MAX(start, old_start);
    json_t *old = json_array_get(original->shot_fields, middle);
    const bool alike = old && (double)common >= MUCH_THE_SAME * (double)SS_MAX(end - start, old_end - old_start);
    json_t *fields = alike                               ? json_copy(old)
                     : ss_shot_omitted(original, middle) ? json_pack("{sb}", "omitted", true)
                                                         : json_object();
    if (start != old_start || end != old_end)
        inherit_frames(fields, original, first, start, end);
    return fields;
}

/* `*cursor` follows along the original's shots. */
static bool add_shot(const Review *review, shotseg_result *result, int index, size_t *cursor) {
    const shotseg_shot *shots = review->original->shots.items;
    const int64_t start = ss_review_shot_start(review, index), end = ss_review_shot_start(review, index + 1);
    while (shots[*cursor].end.frame <= start)
        ++*cursor;
    size_t middle = *cursor;
    while (shots[middle].end.frame <= (start + end) / 2)
        middle++;
    json_t *fields = inherited_fields(review->original, *cursor, middle, start, end);
    for (RemarkKind kind = 0; kind < REMARK_KINDS; kind++) {
        g_autofree char *text = ss_review_remark(review, index, kind);
        if (*text)
            json_object_set_new(fields, ss_remark_key(kind), json_string(text));
        else if (json_is_string(json_object_get(fields, ss_remark_key(kind))))
            json_object_del(fields, ss_remark_key(kind));
    }
    const bool within = shots[middle].start.frame <= start && end <= shots[middle].end.frame;
    return ss_result_add_shot(result,
                              (shotseg_shot){position_of(review, start), position_of(review, end),
                                             within ? shots[middle].blank : SHOTSEG_NOT_BLANK},
                              fields);
}

static bool copy_remarks(shotseg_result *result, const shotseg_result *original) {
    bool copied = ss_result_set_video(result, &original->video) &&
                  json_object_update(result->settings, original->settings) == 0 &&
                  json_object_update(result->run, original->run) == 0;
    for (size_t i = 0; i < original->damage.count && copied; i++)
        copied = SS_APPEND(result->damage, original->damage.items[i]);
    for (size_t i = 0; i < original->warnings.count && copied; i++)
        copied = ss_result_warn(result, "%s", original->warnings.items[i]);
    for (size_t i = 0; i < original->segments.count && copied; i++)
        copied = SS_APPEND(result->segments, original->segments.items[i]);
    result->segments_sought = original->segments_sought;
    result->complete = original->complete;
    return copied;
}

shotseg_result *ss_review_result(const Review *review) {
    shotseg_result *result = ss_result_new();
    bool made = result && copy_remarks(result, review->original);
    size_t cursor = 0;
    for (int i = 0; made && i <= (int)review->marks->len; i++) {
        const Mark *before = ss_review_mark(review, i - 1);
        made = add_shot(review, result, i, &cursor);
        if (made && before)
            result->transitions.items[i - 1] = (shotseg_transition){
                position_of(review, before->start), position_of(review, before->end), before->confidence, before->type};
    }
    for (unsigned i = 0; made && i < review->dismissed->len; i++) {
        const Mark *mark = &g_array_index(review->dismissed, Mark, i);
        made = SS_APPEND(result->dismissed,
                         (shotseg_span){position_of(review, mark->start), position_of(review, mark->end)});
    }
    if (!made) {
        shotseg_result_free(result);
        return NULL;
    }
    result->edited = true;
    return result;
}
