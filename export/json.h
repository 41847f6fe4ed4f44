/* The result format, shotseg/1. */
#pragma once

#include "core/result.h"

#include <stdio.h>

/* New references; NULL if memory ran out. */
json_t *ss_result_json(const shotseg_result *result);
json_t *ss_transition_json(const shotseg_transition *transition);

/* Prints the value and a newline, and releases it. `flags` are Jansson's. */
bool ss_print_json(FILE *stream, json_t *value, size_t flags, shotseg_error *error);
