/* The stills that a batch's storyboard has of a result's shots. */
#pragma once

#include "result/result.h"

#include <glib.h>

/* The path of the storyboard that a batch makes beside a result. For g_free(). */
char *ss_storyboard_beside(const char *result_path);

/* For each shot, the name of its first still in the storyboard's stills/, or NULL. A storyboard may be older than a
 * correction, so a still counts only if its shot has the same number and the same frames there. */
GPtrArray *ss_storyboard_still_names(const char *storyboard, const shotseg_result *result);
