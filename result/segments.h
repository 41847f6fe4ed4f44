/* What a tape holds besides its programme. */
#pragma once

#include "result/result.h"

/* False if no type has that name. */
bool ss_segment_type_named(const char *name, shotseg_segment_type *type);

/* The segment that holds a frame, or NULL. */
const shotseg_segment *ss_segment_at(const shotseg_result *result, int64_t frame);

/* What is left of a span without the segments at its two ends, freezes aside. Empty if nothing is. */
shotseg_span ss_without_segments(const shotseg_result *result, shotseg_span span);
