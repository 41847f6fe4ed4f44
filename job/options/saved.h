/* What decided a result, as it is stored: a result's `settings`, and the digest by which `batch` knows that a result is
 * still wanted. Both come from the rows of the options table that have CHANGES_RESULT. */
#pragma once

#include "job/context.h"

#include <glib.h>

/* Writes the settings of a prepared context into a result. The second writes only those of describing, over what is
 * there. Both are false if memory ran out. */
bool ss_save_settings(const shotseg_context *context, shotseg_result *result);
bool ss_save_describe_settings(const Settings *settings, shotseg_result *result);

/* Sets the options of detection as they were for a result, but for the model. `texts` holds their values. */
void ss_restore_settings(Settings *settings, const shotseg_result *result, GStringChunk *texts);

/* A text of a result's settings, such as "version" or "model", for g_free(). NULL if it has none. */
char *ss_saved_setting(const shotseg_result *result, const char *key);

/* Whether the result was described just as the settings ask. */
bool ss_described_as_asked(const Settings *settings, const shotseg_result *result);

/* The text that batch hashes, for g_free(). NULL on failure. */
char *ss_settings_digest_text(const shotseg_context *context, shotseg_error *error);
