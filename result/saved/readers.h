/* The readers behind result/load.h. Each fills a new result from UTF-8. */
#pragma once

#include "result/result.h"

bool ss_read_json_result(shotseg_result *result, const char *text, size_t size, shotseg_error *error);
bool ss_read_scene_list(shotseg_result *result, const char *text, shotseg_error *error);

/* Times past this are refused, so that timestamps cannot overflow. */
#define LONGEST_SECONDS 1e9
