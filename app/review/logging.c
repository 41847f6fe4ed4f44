#include "app/review/logging.h"

#include "base/error.h"
#include "export/lists/format.h"
#include "export/lists/shot_words.h"

/* Without a keyframe, a thumbnail lies at most this many frames into its shot, which often starts with one. */
enum { THUMBNAIL_REACH = 12 };

GArray *ss_review_search(const Review *review, const EditClock *clock, const char *typed) {
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) query = ss_query_new(typed);
    AUTO_RESULT *result = ss_review_result(review);
    for (int shot = 0; result && shot < (int)result->shots.count; shot++)
        if (ss_shot_matches(result, clock, shot, query))
            g_array_append_val(hits, shot);
    return hits;
}

int64_t ss_review_thumbnail_frame(const Review *review, int shot) {
    const int64_t chosen = ss_review_still(review, shot);
    if (chosen >= 0)
        return chosen;
    const Mark *opening = ss_review_mark(review, shot - 1), *closing = ss_review_mark(review, shot);
    const int64_t last = ss_review_shot_start(review, shot + 1) - 1;
    const int64_t start = SS_MIN(opening ? opening->end : review->span.start.frame, last);
    const int64_t middle = SS_MAX((start + (closing ? closing->start - 1 : last)) / 2, start);
    const int64_t keyframe = ss_log_keyframe(review->log, middle);
    return SS_MAX(keyframe, SS_MIN(start + THUMBNAIL_REACH, middle));
}

int ss_review_starred_count(const Review *review) {
    int count = 0;
    for (int shot = 0; shot < ss_review_shot_count(review); shot++)
        count += ss_review_starred(review, shot);
    return count;
}

bool ss_review_export(const Review *review, shotseg_context *context, const char *path, bool starred_only,
                      shotseg_error *error) {
    if (starred_only && !ss_review_starred_count(review))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "no shot has a star");
    if (!ss_format_of_path(path))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "%s: end the name with a format, such as .edl, .otio or .csv",
                       path);
    AUTO_RESULT *result = ss_review_result(review);
    if (!result)
        return ss_out_of_memory(error);
    result->origin.described_since = true; /* the window must not wait for the video to be read again */
    if (!shotseg_set(context, "select", starred_only ? "starred" : NULL, error))
        return false;
    return shotseg_write(context, result, NULL, path, error);
}
