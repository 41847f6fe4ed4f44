/* The measures of a clean range as JSON. A list of ranges and the manifest of clips have the same members for them. */
#pragma once

#include "shotseg.h"

#include <jansson.h>

/* Adds each measure to the object, as null if it is unknown. */
void ss_add_clip_measures(json_t *object, const shotseg_clip *clip);

/* The reverse, but for `content`, which belongs to the shot. A member that is no such measure counts as unknown. */
void ss_read_clip_measures(const json_t *object, shotseg_clip *clip);
