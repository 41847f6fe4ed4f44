/* What --describe adds to a storyboard's page, as new values for its template. */
#pragma once

#include "export/storyboard/board.h"

/* Menus that filter the shots; NULL if none is described. */
json_t *ss_filter_values(const shotseg_result *result);

/* The `keys` that the filters read, and the `marks` under the shot's caption. */
json_t *ss_tag_values(const shotseg_result *result, size_t shot);

/* What the page's search reads: the shot's timecodes, its description, and the lines of its subtitles and its ocr. */
json_t *ss_search_values(const Board *board, size_t shot);

json_t *ss_face_boxes(const shotseg_result *result, const Still *still);

/* Moves the nearest still of each shot that has faces to the frame in which they were found. */
void ss_prefer_faces(Stills *stills, const shotseg_result *result);
