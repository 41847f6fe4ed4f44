/* Tying results to their videos, and making things of them. The public calls do these on a copy of the result. */
#pragma once

#include "job/context.h"

/* Makes result->video readable. Without a `source`, a loaded result's video is sought, and need be found only if it is
 * `needed`. `opened` holds a caller's source, so it must outlive the reading. */
bool ss_attach(shotseg_context *context, const shotseg_source *source, OpenedSource *opened, shotseg_result *result,
               bool needed, shotseg_error *error);

/* Fills `place` (see ss_source_open) from a struct of the caller's, which may be of another version. */
bool ss_open_callers_source(const shotseg_source *callers, OpenedSource *opened, shotseg_video *place,
                            shotseg_error *error);

/* Refuses a pipe. */
bool ss_check_rereadable(const shotseg_video *place, shotseg_error *error);

typedef struct {
    const char *path; /* NULL or "-" is standard output */
    const Format *format;
} Output;

/* ss_output_check against a video's files, and `other`, which may be NULL. */
bool ss_check_against_video(const char *path, const shotseg_video *video, const char *other, shotseg_error *error);

/* No file appears unless all could be written. */
bool ss_write_outputs(const shotseg_context *context, shotseg_result *result, const Output *outputs, size_t count,
                      shotseg_error *error);

bool ss_make_storyboard(const shotseg_context *context, const shotseg_result *result, const char *folder,
                        shotseg_error *error);

/* The context's settings as ss_split takes them. */
SplitSettings ss_split_settings(const shotseg_context *context);

/* The manifest, or with --dry-run its preview. NULL on failure. */
json_t *ss_make_clips(const shotseg_context *context, const shotseg_result *result, const char *folder,
                      shotseg_error *error);
