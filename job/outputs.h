/* Making things of a result whose video is attached (see job/run.h). The public calls do these on a clone of the
 * result, since finding its video may change it. batch does them directly. */
#pragma once

#include "job/run.h"

/* Writes one format to a stream, having measured the result's frames if the format shows their scores. */
bool ss_write_list(const shotseg_context *context, shotseg_result *result, const Format *format, FILE *stream,
                   shotseg_error *error);

bool ss_make_storyboard(const shotseg_context *context, const shotseg_result *result, const char *folder,
                        shotseg_error *error);

/* The manifest, or with --dry-run its preview. NULL on failure. */
json_t *ss_make_clips(const shotseg_context *context, shotseg_result *result, const char *folder, shotseg_error *error);

/* NULL on failure. */
const Format *ss_output_format(const shotseg_output *output, shotseg_error *error);

/* Refuses a list's file before there is a result to write. */
bool ss_check_list(const shotseg_context *context, const char *path, const char *const *inputs, bool of_saved_result,
                   shotseg_error *error);

/* Every file that a job reads, for g_strfreev(). `video` and `saved` may be NULL. */
char **ss_input_files(const shotseg_context *context, const shotseg_video *video, const char *saved);

/* It protects the inputs, and follows --force. */
OutputGuard ss_context_guard(const shotseg_context *context, const char *const *inputs);
