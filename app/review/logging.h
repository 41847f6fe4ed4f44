/* What someone who logs a video asks of a review: which shots match a search, which frame stands for each in the list,
 * and a cut list of the shots. */
#pragma once

#include "app/review/review.h"
#include "export/lists/timecode.h"

/* The indices, as int, of the corrected shots that `shotseg search` would find. For g_array_unref(). */
GArray *ss_review_search(const Review *review, const EditClock *clock, const char *typed);

/* The chosen still, or else a frame of the shot that is quick to decode. */
int64_t ss_review_thumbnail_frame(const Review *review, int shot);

int ss_review_starred_count(const Review *review);

/* Writes the corrected shots as `shotseg export` would, in the format of the path's extension. */
bool ss_review_export(const Review *review, shotseg_context *context, const char *path, bool starred_only,
                      shotseg_error *error);
