/* A file's frames as reduced pictures, in order, from as many decoders as are worth starting.
 *
 * This is the way into decode/parallel/. The pipeline goes to the start of the range (range_seek.h), reads a little
 * ahead to plan its decoders (decoder_plan.h), and starts a thread for each. A thread has a reducer (reducer.h), behind
 * the shortcuts of --fast (fast/shortcuts.h), and decodes one chunk of the file after another (chunk_worker.h).
 * chunks.h puts their frames in order. */
#pragma once

#include "base/team.h"
#include "decode/parallel/reducer.h"

typedef struct {
    const shotseg_options *options;
    PictureSize size;
    int threads;
    size_t nvdec_bytes; /* device memory that FFmpeg's NVDEC decoders may take; 0 for none */
    bool kept_decoder;  /* try one first: see kept/short_file.h */
    bool gpu_measures;
    Sampler sampler; /* as for a reducer */
    Team *team;      /* whose tasks the threads run too, until the decoding ends */
    /* What is wanted of the video. The frames that can be skipped before it go straight onto the timeline. */
    int64_t first_frame, expected_end; /* the end is 0 if unknown */
    double first_time;
    Timeline *timeline;
} PipelineSettings;

enum { MOST_NVDEC_WORKERS = 14 }; /* two for each engine of an H100, so that none idles between frames */

typedef struct Pipeline Pipeline;

/* Whether NVDEC gives this codec's frames exactly as software does. */
bool ss_nvdec_is_exact(const Input *input);

/* Messages do not name the file. NULL on failure. */
Pipeline *ss_pipeline_start(Input *input, const PipelineSettings *settings, shotseg_error *error);

/* The next frames, perhaps none yet; -1 after the last or a failure. Give their pictures back when done. */
int ss_pipeline_take(Pipeline *pipeline, Decoded *frames, int most);
void ss_pipeline_give_back(Pipeline *pipeline, const Decoded *frames, int count);

typedef struct {
    bool damaged_end;
    bool false_start; /* skipping went wrong before any frame came: open the file again, and skip nothing */
    const char *loss; /* what is missing of the video, or NULL */
    int read_failure; /* an FFmpeg error, or 0 */
    int64_t nvdec_frames, software_frames, skipped_frames; /* with those decoded twice, at seams */
    int64_t chunks, dropped_chunks, first_packet;
} PipelineReport;

/* Stops the workers and frees everything. False, with the error set, if one of them had failed. */
bool ss_pipeline_end(Pipeline *pipeline, PipelineReport *report, shotseg_error *error);
