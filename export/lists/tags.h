/* A shot's description in a few words, such as "set-up B, pan left, 2 faces", and its title and note on one line. */
#pragma once

#include "result/result.h"

#include <jansson.h>
#include <stdio.h>

/* The camera's move, or SHOTSEG_MOVE_UNSTATED if it is not known. */
shotseg_camera_move ss_known_move(const shotseg_shot *shot);

/* A to Z, then AA and so on. */
typedef struct {
    char text[8];
} GroupName;
GroupName ss_group_name(int group);

/* A new object of a shot's words, each on one printable line and "" if there is none: the `title` and `note` that a
 * person typed; its `name`, which is the title or "Shot 3"; its `description`, as "set-up B, pan left, 2 faces", and
 * the list of those `tags`; and a `comment` that joins note and description. It also has the shot's `number`. */
json_t *ss_shot_text(const shotseg_result *result, size_t shot);

/* "" if the object has no such text. */
const char *ss_text_of(const json_t *object, const char *key);

/* Title, note and description as CSV cells, each after a comma. The first two keep their line breaks. */
void ss_write_text_cells(FILE *stream, const shotseg_result *result, size_t shot);
