/* What a context holds. */
#pragma once

#include "classifier/networks/model.h"
#include "compute/backend.h"
#include "job/options/table.h"

struct shotseg_context {
    Settings settings;         /* as they were given. Clear `ready` after changing them */
    char *texts[MOST_OPTIONS]; /* that they point to */
    bool ready;                /* the next four follow from them */
    shotseg_options options;   /* with `threads` and the range settled */
    const Profile *profile;
    Model model;
    EdgeFilter edges;

    pid_t process; /* that last used it */
    void *cuda;    /* the CUDA backend, once a video has needed it */
    bool gpu_failed, holds_kept_decoders;
    double seconds_gpu_could_save; /* over the videos that were too short to start it for */
};

/* What the settings point to, the model's path aside, must outlive it. NULL on failure. */
shotseg_context *ss_context_open(const Settings *settings, shotseg_error *error);

Progress ss_context_watch(const shotseg_context *context, const char *unit);

/* Overlays a caller's struct, which starts with its size, on one that holds the defaults. */
bool ss_copy_sized(void *whole, size_t whole_size, const void *callers, shotseg_error *error);

void ss_log(const shotseg_context *context, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The CUDA backend's state, opened if need be; NULL on failure. */
void *ss_context_cuda(shotseg_context *context, shotseg_error *error);

/* Segments what the path, parts and source of `place` name (see ss_source_open). The result keeps that source. */
shotseg_result *ss_detect(shotseg_context *context, const shotseg_video *place, shotseg_error *error);
