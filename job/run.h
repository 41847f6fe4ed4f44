/* Tying a result to its video, so that the video can be read again. */
#pragma once

#include "job/context.h"

/* A clone whose video can be read; NULL on failure. Without a `source`, the video is sought, and need be found only if
 * it is `needed`. `opened` holds a caller's source, so it must outlive the reading. */
shotseg_result *ss_attached_clone(shotseg_context *context, const shotseg_source *source, OpenedSource *opened,
                                  const shotseg_result *result, bool needed, shotseg_error *error);

/* Describes an attached result as the context's options ask, unless that is done. */
bool ss_describe_if_asked(const shotseg_context *context, shotseg_result *result, shotseg_error *error);

/* Fills `place` (see ss_source_open) from a struct of the caller's, which may be of another version. */
bool ss_open_callers_source(const shotseg_source *callers, OpenedSource *opened, shotseg_video *place,
                            shotseg_error *error);

/* Refuses a pipe. */
bool ss_check_rereadable(const shotseg_video *place, shotseg_error *error);

/* Refuses NULL. */
static inline bool ss_check_given(const void *argument, shotseg_error *error) {
    if (!argument)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a result, a path or a callback is NULL");
    return true;
}
