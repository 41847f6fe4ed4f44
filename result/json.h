/* The result format, shotseg/1. */
#pragma once

#include "base/output/folder.h"
#include "result/result.h"

#include <jansson.h>
#include <stdio.h>

/* New references; NULL if memory ran out. */
json_t *ss_result_json(const shotseg_result *result);
json_t *ss_transition_json(const shotseg_transition *transition);
json_t *ss_video_json(const shotseg_video *video);
json_t *ss_text_json(const char *bytes); /* null for NULL; bytes that are not UTF-8 become U+FFFD */

/* Sets `key`, and KEY_escaped too if the path is not UTF-8. Returns the object. */
json_t *ss_set_path(json_t *object, const char *key, const char *path);

/* Adds the frames, times and timestamps of a span to an object, and returns it. */
json_t *ss_with_span(json_t *object, shotseg_position start, shotseg_position end);

/* Prints the value and a newline, and releases it. `flags` are Jansson's; reals get 15 digits by default. */
bool ss_print_json(FILE *stream, json_t *value, size_t flags, shotseg_error *error);
/* Releases the value. NULL means that memory ran out. */
bool ss_folder_write_json(OutputFolder *folder, const char *name, json_t *value, shotseg_error *error);
