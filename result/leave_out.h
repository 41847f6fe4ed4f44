/* A result as outputs see it once some of a tape's segments are left out. */
#pragma once

#include "result/result.h"

/* `types` is NULL for none, or names with commas between them; "all" is every type but freeze. */
bool ss_check_leave_out(const char *types, shotseg_error *error);

/* Fills a view that borrows from the result. Its shots keep their numbers, but need not tile: each has lost such
 * segments at its ends, and is omitted if nothing else was in it. Free it whatever the outcome. */
bool ss_leave_out(shotseg_result *view, const shotseg_result *result, const char *types, shotseg_error *error);
void ss_view_free(shotseg_result *view);

/* `AUTO_VIEW view;` frees the view at the end of its block. Call ss_leave_out() on it at once. */
#define AUTO_VIEW __attribute__((cleanup(ss_view_free))) shotseg_result
