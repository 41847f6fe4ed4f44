/* Reads shotseg-ranges/1 back, after someone has chosen among its clips. Each clip becomes a shot of the result, with
 * omitted ones between them. The result's `chosen` remembers what each was called and what was measured in it. */
#pragma once

#include "result/result.h"

#include <jansson.h>

#define RANGES_FORMAT "shotseg-ranges/1"

/* Gives such an object the shots of a result in place of its clips. Returns those in order, or NULL on failure. */
json_t *ss_clips_as_shots(json_t *root, shotseg_error *error);

/* Fills `chosen`, once the shots are read. False if memory ran out. */
bool ss_note_chosen_clips(shotseg_result *result, const json_t *clips);
